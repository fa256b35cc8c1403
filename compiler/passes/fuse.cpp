#include <algorithm>

#include "base/algorithm.h"
#include "compiler/errors.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/coordinates.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// These bound the time spent on one kernel, which keeps the pass linear in the graph.
constexpr size_t most_operations = 200;
constexpr size_t most_index_terms = 24;
// Up to this many operations cost less to repeat than a buffer costs to write and read.
constexpr size_t cheap_operations = 8;

bool is_cheap(const Formula& formula) {
  return formula.operations.size() <= cheap_operations &&
         std::ranges::none_of(formula.operations, [](const Operation& operation) {
           return operation.opcode == Opcode::reduce || is_library_function(operation.opcode);
         });
}

// Whether a load's position depends on the consumer's outer loops and on none inside them. It is
// then hoisted to where each of its values is needed once.
bool follows_outer_loops(const Size& position, const Compute& consumer) {
  const auto used = [&](const Axis& axis) { return mentions(position, axis.symbol); };
  return std::ranges::is_partitioned(consumer.axes, used);
}

bool is_in_reduction(const Size& position, const Compute& consumer) {
  return std::ranges::any_of(consumer.formula.operations, [&](const Operation& operation) {
    return std::ranges::any_of(operation.axes,
                               [&](const Axis& axis) { return mentions(position, axis.symbol); });
  });
}

// A reshape or as_strided can bring the loops back to one element many times.
bool may_revisit(const Size& position, const Compute& consumer, const Compute& producer) {
  Sizes extents;
  for (const Axis& axis : consumer.axes) {
    if (mentions(position, axis.symbol)) {
      extents.push_back(axis.extent);
    }
  }
  const Size surplus = product(extents) - product(mapped(producer.axes, &Axis::extent));
  return !surplus.is_constant() || surplus.constant() > 0;
}

// Each reduction is moved at most once, so no two share an axis.
bool pays_to_inline(const Compute& producer, const std::vector<Compute*>& consumers) {
  const Formula& formula = producer.formula;
  size_t uses = 0;
  bool repeats = false;
  for (const Compute* consumer : consumers) {
    size_t size = consumer->formula.operations.size();
    for (const Operation& operation : consumer->formula.operations) {
      if (!loads(operation, producer.buffer)) {
        continue;
      }
      size += formula.operations.size();
      if (operation.type != producer.dtype || operation.operands[0] >= 0 ||
          size > most_operations || operation.size.terms().size() > most_index_terms) {
        return false;
      }
      ++uses;
      repeats = repeats || !follows_outer_loops(operation.size, *consumer) ||
                (formula.has(Opcode::reduce) && (is_in_reduction(operation.size, *consumer) ||
                                                 may_revisit(operation.size, *consumer, producer)));
    }
  }
  return (uses == 1 && !repeats) || is_cheap(formula);
}

OperationId inline_at(const Compute& producer, const Sizes& coordinates, Formula& into) {
  std::vector<OperationId> moved;
  for (Operation operation : producer.formula.operations) {
    operation.size = at_coordinates(operation.size, producer.axes, coordinates);
    moved.push_back(into.add_moved(std::move(operation), moved));
  }
  return moved[producer.formula.result];
}

Formula with_inlined(const Compute& producer, const Compute& consumer) {
  const std::vector<Axis> axes = all_axes(consumer);
  Formula fused;
  std::vector<OperationId> moved;
  moved.reserve(consumer.formula.operations.size());
  for (const Operation& operation : consumer.formula.operations) {
    moved.push_back(
        loads(operation, producer.buffer)
            ? inline_at(producer, coordinates_at(operation.size, producer.axes, axes), fused)
            : fused.add_moved(operation, moved));
  }
  fused.result = moved[consumer.formula.result];
  return fused;
}

// Changes all the consumers or none.
bool try_inline(const Compute& producer, const std::vector<Compute*>& consumers) {
  std::vector<Formula> formulas;
  try {
    formulas = mapped(consumers,
                      [&](const Compute* consumer) { return with_inlined(producer, *consumer); });
  } catch (const Unsupported&) {
    return false;  // The index arithmetic grew too large.
  }
  for (size_t i = 0; i < consumers.size(); ++i) {
    consumers[i]->formula = std::move(formulas[i]);
  }
  return true;
}

// Backwards, so that all of a buffer's consumers are final when its fate is decided.
void fuse_within(Piece& piece, const Program& program) {
  std::vector<std::vector<Compute*>> consumers(program.buffers.size());
  std::vector<bool> needs_memory = outliving_buffers(program, piece);
  for (auto step = piece.steps.rbegin(); step != piece.steps.rend(); ++step) {
    auto* compute = std::get_if<Compute>(&step->action);
    std::vector<Compute*> readers{compute};
    if (compute != nullptr && compute->fills_buffer && !needs_memory[compute->buffer] &&
        !compute->formula.has(Opcode::check_index)) {
      std::vector<Compute*>& own = consumers[compute->buffer];
      sort_unique(own);
      if (pays_to_inline(*compute, own) && try_inline(*compute, own)) {
        readers = own;
      }
    }
    for (const BufferId buffer : buffers_read(*step)) {
      if (compute == nullptr) {
        needs_memory[buffer] = true;
      } else {
        append(consumers[buffer], readers);
      }
    }
  }
}

}  // namespace

void fuse(Program& program, const Settings& /*settings*/) {
  for (Piece& piece : program.pieces) {
    fuse_within(piece, program);
  }
}

}  // namespace skew::compiler

// The two passes that drop a kernel because another buffer already holds what it would compute.
#include <algorithm>
#include <optional>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/coordinates.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// `find(compute, earlier_steps, outlives)` names the buffer that can take a kernel's place.
template <typename Find>
void substitute_buffers(Program& program, const Find& find) {
  for (Piece& piece : program.pieces) {
    const std::vector<bool> outlives = outliving_buffers(program, piece);
    Renaming renaming(program);
    for (Step& step : std::exchange(piece.steps, {})) {
      renaming.apply(step);
      const auto* compute = std::get_if<Compute>(&step.action);
      const std::optional<BufferId> other =
          compute != nullptr && compute->fills_buffer
              ? find(*compute, piece.steps, outlives[compute->buffer])
              : std::nullopt;
      if (other) {
        renaming.set(compute->buffer, *other);
      } else {
        piece.steps.push_back(std::move(step));
      }
    }
    renaming.apply_to_exits(program, piece);
  }
}

// But for the names of their axes.
bool compute_the_same(const Compute& first, const Compute& second, Faults faults) {
  const auto same_extents = [](const std::vector<Axis>& left, const std::vector<Axis>& right) {
    return std::ranges::equal(left, right, {}, &Axis::extent, &Axis::extent);
  };
  const auto alike = [&](const Operation& left, const Operation& right) {
    const bool any_value = left.opcode == Opcode::constant && faults[Fault::cse_ignores_constants];
    return left.opcode == right.opcode && left.type == right.type &&
           left.operands == right.operands && (any_value || left.immediate == right.immediate) &&
           same_extents(left.axes, right.axes);
  };
  if (first.dtype != second.dtype || first.formula.result != second.formula.result ||
      !std::ranges::equal(first.formula.operations, second.formula.operations, alike) ||
      !same_extents(first.axes, second.axes)) {
    return false;
  }
  const std::vector<Axis> axes = all_axes(second);
  const Sizes coordinates =
      mapped(all_axes(first), [](const Axis& axis) { return Size::of(axis.symbol); });
  return std::ranges::equal(first.formula.operations, second.formula.operations,
                            [&](const Operation& left, const Operation& right) {
                              return left.size == at_coordinates(right.size, axes, coordinates);
                            });
}

}  // namespace

// A buffer that outlives the piece keeps its own memory, or outputs would come to alias.
void eliminate_repeats(Program& program, const Settings& settings) {
  substitute_buffers(
      program,
      [&](const Compute& compute, std::span<const Step> earlier,
          bool outlives) -> std::optional<BufferId> {
        // Looking only so far back keeps the pass linear.
        constexpr size_t horizon = 64;
        for (const Step& step : earlier.last(outlives ? 0 : std::min(earlier.size(), horizon))) {
          const auto* other = std::get_if<Compute>(&step.action);
          if (other != nullptr && other->fills_buffer &&
              compute_the_same(*other, compute, settings.faults)) {
            return other->buffer;
          }
        }
        return std::nullopt;
      });
}

void forward_copies(Program& program, const Settings& settings) {
  substitute_buffers(
      program,
      [&](const Compute& compute, std::span<const Step>, bool outlives) -> std::optional<BufferId> {
        const Operation& value = compute.formula.operations[compute.formula.result];
        if ((outlives && !settings.faults[Fault::output_aliases_input]) ||
            !reads_where_it_writes(value, compute)) {
          return std::nullopt;
        }
        return static_cast<BufferId>(value.immediate);
      });
}

}  // namespace skew::compiler

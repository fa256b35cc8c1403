#include "compiler/backends/cuda/split.h"

#include <algorithm>

#include "base/algorithm.h"
#include "compiler/passes/examples.h"

namespace skew::compiler::cuda {
namespace {

// Fewer blocks than this starve a large GPU, and a split aims for the second number.
constexpr double few_blocks = 256;
constexpr double many_blocks = 2048;
// What one block should at least get to do.
constexpr double block_work = 4096;
constexpr double rows_side_by_side = 32;

// Just the operations that `root` needs.
Formula sliced(const Formula& formula, OperationId root) {
  const std::vector<bool> needed = needed_by(formula, root);
  Formula slice;
  std::vector<OperationId> moved;
  for (OperationId id = 0; id <= root; ++id) {
    moved.push_back(needed[id] ? slice.add_moved(formula.operations[id], moved) : -1);
  }
  slice.result = moved.back();
  return slice;
}

// The leading axes, up to the last one that the operation depends on.
std::span<const Axis> rows_of(const Formula& formula, OperationId id, std::span<const Axis> axes) {
  const Formula slice = sliced(formula, id);
  const auto mentions_last = [&](const Operation& operation) {
    return mentions(operation.size, axes.back().symbol);
  };
  while (!axes.empty() && std::ranges::none_of(slice.operations, mentions_last)) {
    axes = axes.first(axes.size() - 1);
  }
  return axes;
}

size_t row_axes_of(const Compute& compute) {
  size_t count = 0;
  for (OperationId id = 0; id < std::ssize(compute.formula.operations); ++id) {
    if (compute.formula.operations[id].opcode == Opcode::reduce) {
      count = std::max(count, rows_of(compute.formula, id, compute.axes).size());
    }
  }
  return count;
}

// Lanes then read neighbouring elements.
void put_contiguous_axis_last(Operation& reduction, const Formula& earlier) {
  std::ranges::stable_partition(reduction.axes, [&](const Axis& axis) {
    return std::ranges::none_of(earlier.operations,
                                [&](const Operation& load) { return walks_along(load, axis); });
  });
}

class Planner {
 public:
  Planner(const Program& program, const Settings& settings)
      : hints_(program.sizes.hints()),
        forced_shares_(settings.split_reductions),
        first_scratch_(static_cast<BufferId>(program.buffers.size())),
        next_symbol_(static_cast<Symbol>(program.sizes.symbol_count())) {}

  Plan plan(const Launch& launch) {
    std::vector<Part> last;
    for (const Compute& original : launch.parts) {
      Compute compute = original;
      compute.formula = relieved(original);
      const size_t row_axes = row_axes_of(compute);
      last.push_back(shaped({std::move(compute), row_axes}));
    }
    plan_.kernels.push_back(std::move(last));
    return std::move(plan_);
  }

 private:
  Part shaped(Part part) const {
    part.shape = default_shape(part, hints_);
    return part;
  }

  // What is left of the formula once earlier kernels have done their share.
  Formula relieved(const Compute& compute) {
    const std::span<const Axis> axes = compute.axes;
    const size_t row_axes = row_axes_of(compute);
    const bool starves = iterations(axes.first(row_axes), hints_) < few_blocks &&
                         iterations(axes.subspan(row_axes), hints_) > block_work;
    auto later = std::ranges::count(compute.formula.operations, Opcode::reduce, &Operation::opcode);
    Formula formula;
    std::vector<OperationId> moved;
    for (Operation operation : compute.formula.operations) {
      put_contiguous_axis_last(operation, formula);
      OperationId id = formula.add_moved(operation, moved);
      if (operation.opcode == Opcode::reduce) {
        --later;
        const std::span<const Axis> rows = rows_of(formula, id, axes);
        const int64_t shares = shares_for(formula, id, rows);
        id = shares > 1 ? split(formula, id, rows, shares) : id;
        if (starves || rows.size() < row_axes || (shares > 1 && later > 0)) {
          id = computed_earlier(formula, id, {rows.begin(), rows.end()}, 1);
        }
      }
      moved.push_back(id);
    }
    return sliced(formula, moved[compute.formula.result]);
  }

  int64_t shares_for(const Formula& formula, OperationId id, std::span<const Axis> rows) const {
    if (forced_shares_ > 0) {
      return forced_shares_;
    }
    const double count = iterations(rows, hints_);
    const double blocks =
        reads_across_rows(formula, id, rows) ? std::max(count / rows_side_by_side, 1.0) : count;
    if (blocks < 1 || blocks >= few_blocks) {
      return 1;
    }
    const double work = count * iterations(formula.operations[id].axes, hints_);
    const double shares = std::min(many_blocks, work / block_work) / blocks;
    return shares < 4 ? 1 : static_cast<int64_t>(shares);
  }

  // Returns the reduction over the shares' results.
  OperationId split(Formula& formula, OperationId id, std::span<const Axis> rows, int64_t shares) {
    std::vector<Axis> axes{{next_symbol_++, shares}};
    append(axes, rows);
    Operation total = formula.operations[id];
    total.axes = {axes.front()};
    total.operands[0] = computed_earlier(formula, id, std::move(axes), shares);
    return formula.add(std::move(total));
  }

  // Adds a kernel that stores the reduction for each value of the axes, and returns its load.
  OperationId computed_earlier(Formula& formula, OperationId id, std::vector<Axis> axes,
                               int64_t shares) {
    const DType type = formula.operations[id].type;
    const BufferId buffer = first_scratch_ + std::ssize(plan_.scratch_bytes);
    Size position = 0;
    for (const Axis& axis : axes) {
      position = (position * axis.extent) + Size::of(axis.symbol);
    }
    plan_.scratch_bytes.push_back(product(mapped(axes, &Axis::extent)) * element_bytes(type));
    const size_t row_axes = axes.size();
    plan_.kernels.push_back({shaped(
        {{buffer, type, std::move(axes), position, sliced(formula, id)}, row_axes, shares})});
    return formula.add(
        {.opcode = Opcode::load, .type = type, .immediate = buffer, .size = position});
  }

  Hints hints_;
  int64_t forced_shares_;
  BufferId first_scratch_;
  Symbol next_symbol_;
  Plan plan_;
};

}  // namespace

Plan plan_launch(const Program& program, const Launch& launch, const Settings& settings) {
  return Planner(program, settings).plan(launch);
}

}  // namespace skew::compiler::cuda

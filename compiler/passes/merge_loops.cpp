#include <algorithm>

#include "base/algorithm.h"
#include "compiler/errors.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// Two loops are one if a step of the outer is, to every index, a whole run of the inner.
bool can_merge(const Axis& outer, const Axis& inner, const std::vector<Size*>& indices) {
  const Size next_outer = Size::of(outer.symbol) + 1;
  const Size earlier_inner = Size::of(inner.symbol) - inner.extent;
  const Replacement shifted = [&](Symbol symbol) -> const Size* {
    if (symbol == outer.symbol) {
      return &next_outer;
    }
    return symbol == inner.symbol ? &earlier_inner : nullptr;
  };
  try {
    return std::ranges::all_of(
        indices, [&](const Size* index) { return substitute(*index, shifted) == *index; });
  } catch (const Unsupported&) {
    return false;
  }
}

void merge(std::vector<Axis>& axes, const std::vector<Size*>& indices) {
  const Size zero = 0;
  for (size_t inner = axes.size(); inner-- > 1;) {
    const Axis outer = axes[inner - 1];
    if (can_merge(outer, axes[inner], indices)) {
      for (Size* index : indices) {
        *index = substitute(
            *index, [&](Symbol symbol) { return symbol == outer.symbol ? &zero : nullptr; });
      }
      axes[inner].extent = axes[inner].extent * outer.extent;
      erase_at(axes, inner - 1);
    }
  }
}

}  // namespace

void merge_loops(Program& program, const Settings& /*settings*/) {
  for_each_compute(program, [](Compute& compute) {
    std::vector<Size*> indices{&compute.position};
    for (Operation& operation : compute.formula.operations) {
      if (!operation.size.is_constant()) {
        indices.push_back(&operation.size);
      }
    }
    merge(compute.axes, indices);
    for (Operation& operation : compute.formula.operations) {
      merge(operation.axes, indices);
    }
  });
}

}  // namespace skew::compiler

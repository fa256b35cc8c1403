#include <algorithm>

#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// Two such square blocks of doubles fit a first-level cache.
constexpr int64_t transposition_tile = 32;
constexpr int64_t inner_reduction_tile = 8;
constexpr int64_t outer_reduction_tile = 4;

bool is_short(const Axis& axis) {
  return axis.extent.is_constant() && axis.extent.constant() <= transposition_tile;
}

// The stores walk along the innermost axis. A load that walks along another wastes its cache lines
// unless both are tiled. A reduction would be repeated for each tile, so its kernel is left alone.
void tile_transposition(Compute& compute) {
  Axis& inner = compute.axes.back();
  if (is_short(inner) || compute.formula.has(Opcode::reduce)) {
    return;
  }
  for (Axis& axis : std::span(compute.axes).first(compute.axes.size() - 1)) {
    const auto crosses = [&](const Operation& operation) {
      return operation.opcode == Opcode::load &&
             linear_coefficient(operation.size, axis.symbol) == 1 &&
             mentions(operation.size, inner.symbol);
    };
    if (std::ranges::any_of(compute.formula.operations, crosses)) {
      axis.tile = inner.tile = transposition_tile;
      return;
    }
  }
}

}  // namespace

void tile_loops(Program& program, const Settings& settings) {
  for_each_compute(program, [&](Compute& compute) {
    if (!compute.axes.empty()) {
      compute.axes.back().tile = settings.vector_width;
      tile_transposition(compute);
    }
    for (Operation& operation : compute.formula.operations) {
      if (settings.tile_reductions) {
        for (Axis& axis : operation.axes) {
          axis.tile = &axis == &operation.axes.back() ? inner_reduction_tile : outer_reduction_tile;
        }
      }
    }
  });
}

}  // namespace skew::compiler

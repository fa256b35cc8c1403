#include <algorithm>

#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// A cache line of floats: the rows of a larger block, a power of two apart, evict each other.
constexpr int64_t cpu_transposition_tile = 16;
constexpr int64_t gpu_transposition_tile = 32;  // A warp.
constexpr int64_t inner_reduction_tile = 8;
constexpr int64_t outer_reduction_tile = 4;

// The stores walk along the innermost axis. A load that walks along another wastes its cache lines
// unless both are tiled. A reduction would be repeated for each tile, so its kernel is left alone.
void tile_transposition(Compute& compute, int64_t tile) {
  Axis& inner = compute.axes.back();
  const bool is_short = inner.extent.is_constant() && inner.extent.constant() <= tile;
  if (is_short || compute.formula.has(Opcode::reduce)) {
    return;
  }
  for (Axis& axis : std::span(compute.axes).first(compute.axes.size() - 1)) {
    const auto crosses = [&](const Operation& operation) {
      return operation.opcode == Opcode::load &&
             linear_coefficient(operation.size, axis.symbol) == 1 &&
             mentions(operation.size, inner.symbol);
    };
    if (std::ranges::any_of(compute.formula.operations, crosses)) {
      axis.tile = inner.tile = tile;
      return;
    }
  }
}

}  // namespace

void tile_loops(Program& program, const Settings& settings) {
  for_each_compute(program, [&](Compute& compute) {
    if (!compute.axes.empty()) {
      compute.axes.back().tile = settings.vector_width;
      tile_transposition(compute, settings.backend == Backend::cuda ? gpu_transposition_tile
                                                                    : cpu_transposition_tile);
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

#include <algorithm>
#include <array>
#include <map>

#include "compiler/backends/backend.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/examples.h"
#include "compiler/passes/kernel_builder.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

constexpr std::array<int64_t, 2> tile_candidates{8, 64};
// Larger kernels keep their default tiles: trying them out would take longer than running them.
constexpr int64_t most_iterations = int64_t{1} << 20U;
constexpr int64_t most_bytes = int64_t{1} << 26U;

Compute with_tiles(Compute compute, int64_t tile) {
  const auto retile = [&](std::vector<Axis>& axes) {
    for (Axis& axis : axes) {
      axis.tile = axis.tile > 0 || &axis == &axes.back() ? tile : 0;
    }
  };
  retile(compute.axes);
  for (Operation& operation : compute.formula.operations) {
    if (!operation.axes.empty() && operation.axes[0].tile > 0) {
      retile(operation.axes);
    }
  }
  return compute;
}

class Tuner {
 public:
  Tuner(const Program& program, std::vector<int64_t> symbols, Faults faults)
      : program_(program),
        symbols_(std::move(symbols)),
        faults_(faults),
        memory_(program.buffers.size()) {}

  void tune(Compute& compute) {
    if (!is_small(compute) || !make_inputs(compute)) {
      return;
    }
    const Compute original = compute;
    int64_t lowest = cost_of(original);
    for (const int64_t tile : tile_candidates) {
      Compute candidate = with_tiles(original, tile);
      if (const int64_t cost = cost_of(candidate); cost < lowest) {
        lowest = cost;
        compute = std::move(candidate);
      }
    }
  }

 private:
  bool is_small(const Compute& compute) const {
    const double outer = iterations(compute.axes, symbols_);
    return std::ranges::all_of(compute.formula.operations, [&](const Operation& operation) {
      return outer * iterations(operation.axes, symbols_) <= most_iterations;
    });
  }

  // Zeros, which are valid as indices too.
  bool make_inputs(const Compute& compute) {
    storages_.clear();
    for (const BufferId buffer : buffers_touched({compute})) {
      const int64_t bytes = example_bytes(program_, buffer, symbols_);
      if (bytes > most_bytes) {
        return false;
      }
      memory_[buffer] = {storages_.try_emplace(buffer, bytes).first->second.data(), bytes};
    }
    return true;
  }

  int64_t cost_of(const Compute& compute) const {
    return simulated_cost(build_kernel({&compute, 1}, faults_), memory_, symbols_);
  }

  const Program& program_;
  std::vector<int64_t> symbols_;
  Faults faults_;
  std::map<BufferId, std::vector<std::byte>> storages_;
  std::vector<Memory> memory_;
};

}  // namespace

// The hints are worked out once, for all kernels.
void autotune(Program& program, const Settings& settings) {
  if (auto symbols = example_symbols(program, settings.faults)) {
    Tuner tuner(program, std::move(*symbols), settings.faults);
    for_each_compute(program, [&](Compute& compute) { tuner.tune(compute); });
  }
}

}  // namespace skew::compiler

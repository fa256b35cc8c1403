// From formulas to kernels, alone or combined.
#include <algorithm>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/kernel_builder.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

constexpr size_t most_parts = 8;

// The blocks of one launch may run in any order.
bool are_independent(const Step& first, const Step& second) {
  const auto disturbs = [](const Step& writer, const Step& other) {
    const std::vector<BufferId> touched = buffers_touched(other);
    return std::ranges::any_of(buffers_written(writer),
                               [&](BufferId buffer) { return contains(touched, buffer); });
  };
  return !disturbs(first, second) && !disturbs(second, first);
}

}  // namespace

void form_launches(Program& program, const Settings& settings) {
  for (Piece& piece : program.pieces) {
    for (Step& step : std::exchange(piece.steps, {})) {
      auto* compute = std::get_if<Compute>(&step.action);
      if (compute == nullptr) {
        piece.steps.push_back(std::move(step));
        continue;
      }
      const auto* last =
          piece.steps.empty() ? nullptr : std::get_if<Launch>(&piece.steps.back().action);
      if (!settings.combo_kernels || last == nullptr || last->parts.size() == most_parts ||
          !are_independent(piece.steps.back(), step)) {
        piece.steps.push_back({Launch()});
      }
      std::get<Launch>(piece.steps.back().action).parts.push_back(std::move(*compute));
    }
  }
}

void build_loops(Program& program, const Settings& settings) {
  for (Piece& piece : program.pieces) {
    for (Step& step : piece.steps) {
      if (auto* launch = std::get_if<Launch>(&step.action)) {
        launch->kernel = build_kernel(launch->parts, settings.faults);
      }
    }
  }
}

}  // namespace skew::compiler

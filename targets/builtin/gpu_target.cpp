#include "targets/builtin/gpu_target.h"

#include <algorithm>

#include "oracle/gpu_failures.h"

namespace skew {

GpuProcess& GpuTarget::process() {
  if (!process_ || !process_->is_alive()) {
    replace_process();
  }
  return *process_;
}

void GpuTarget::replace_process() {
  process_.reset();
  process_ = std::make_unique<GpuProcess>(settings_);
  has_lost_kernels_ = true;
}

Observations GpuTarget::run(GpuProcess::Side side, const Case& test) {
  const auto observe_rest = [&](const Case& rest) {
    Observations seen = process().observe(side, rest);
    for (int tries = 1; tries < Ending::tries_after_kills && process_->was_killed(); ++tries) {
      seen = process().observe(side, rest);
    }
    return seen;
  };
  return observe_past_losses(test, observe_rest, [&] { replace_process(); });
}

Observations GpuTarget::run_eager(const Case& test) {
  return run(GpuProcess::Side::eager, test);
}

Observations GpuTarget::run_compiled(const Case& test) {
  if (const auto own = std::ranges::find(upcoming_, test); own != upcoming_.end()) {
    upcoming_.erase(upcoming_.begin(), own);
    if (has_lost_kernels_) {
      prepare(std::exchange(upcoming_, {}));
    }
  }
  return run(GpuProcess::Side::compiled, test);
}

size_t GpuTarget::batch_size() const {
  return 32;
}

void GpuTarget::prepare(std::span<const Case> upcoming) {
  process().build_kernels_of(upcoming);
  has_lost_kernels_ = false;
  upcoming_.assign(upcoming.begin(), process_->is_alive() ? upcoming.end() : upcoming.begin());
}

TargetFacts GpuTarget::facts() {
  process().build_kernels_of({});  // It throws if there is no GPU.
  TargetFacts facts = Target::facts();
  facts.pooled = true;
  return facts;
}

}  // namespace skew

// The built-in compiler's CUDA back end as a target, against eager LibTorch on the same GPU.
//
// Both sides run in a child, which is replaced when it dies or loses its context. The process that
// holds the target never starts the driver, and so can always fork another.
#pragma once

#include <memory>
#include <vector>

#include "oracle/target.h"
#include "targets/builtin/gpu_process.h"

namespace skew {

// Every case is moved to the GPU, or under `rehearses` to the CPU.
class GpuTarget : public Target {
 public:
  explicit GpuTarget(compiler::Settings settings) : settings_(std::move(settings)) {}

  std::string stage() const override { return "cuda"; }
  Observations run_eager(const Case& test) override;
  Observations run_compiled(const Case& test) override;
  Language language() const override { return Language::control; }
  Randomness randomness(const Case& /*test*/) const override { return {Randomness::Source::eager}; }
  size_t batch_size() const override;
  void prepare(std::span<const Case> upcoming) override;
  TargetFacts facts() override;

 private:
  GpuProcess& process();
  void replace_process();
  Observations run(GpuProcess::Side side, const Case& test);

  compiler::Settings settings_;
  std::unique_ptr<GpuProcess> process_;
  std::vector<Case> upcoming_;
  bool has_lost_kernels_ = false;  // Those of the upcoming cases, with the last process.
};

}  // namespace skew

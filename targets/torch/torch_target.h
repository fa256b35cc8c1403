// PyTorch's own compilers as targets. docs/pytorch-targets.md is their manual.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "oracle/target.h"
#include "targets/torch/rows.h"
#include "targets/torch/worker.h"

namespace skew {

struct TorchSettings {
  // A row's name, a torch.compile backend's, or `package.module:callable`.
  std::string target = "inductor";
  std::string python = default_python();
  double timeout_seconds = 120;  // For one call, with its compilation.
  bool pooling = true;
  std::filesystem::path scratch;  // The system's temporary folder if empty.
  bool uses_gpu = false;          // Every case is then moved there.
  Options options;                // Set for every case, over its own. They need not be inert.
  std::string prelude;
};

TorchSettings torch_settings_of(const Selection& selection);

// Construction starts nothing. The first use throws an InputError if the Python, its PyTorch or
// the backend will not do, and a runtime_error if Inductor cannot build code on this machine.
class TorchTarget : public Target {
 public:
  explicit TorchTarget(const TorchSettings& settings)
      : TorchTarget(settings, torch_row(settings.target)) {}
  TorchTarget(TorchSettings settings, TorchRow row);
  // Another target in the same Python process, which saves starting one.
  TorchTarget(const TorchTarget& sibling, const std::string& target,
              Scrutiny scrutiny = Scrutiny::full)
      : TorchTarget(sibling, torch_row(target), scrutiny) {}
  TorchTarget(const TorchTarget& sibling, TorchRow row, Scrutiny scrutiny);
  // With the options, the device and the time limit that are `chosen`.
  TorchTarget(const TorchTarget& sibling, const TorchSettings& chosen, TorchRow row,
              Scrutiny scrutiny);

  std::string stage() const override;
  Observations run_eager(const Case& test) override;
  Observations run_compiled(const Case& test) override;
  Observations run_variant(const Case& variant) override;
  Language language() const override { return row_.contract.language; }
  Contract contract() const override { return row_.contract; }
  Randomness randomness(const Case& test) const override;
  size_t batch_size() const override;
  // Each prepared result answers one run_compiled, until the next prepare.
  void prepare(std::span<const Case> upcoming) override;

  void interrupt_when(const std::function<bool()>& stop) override { worker_->interrupt_when(stop); }

  // What the worker's reports on the calls of a compiled case amount to.
  Observations interpret(const Case& test, std::vector<CallReport> reports);

  const TorchSettings& settings() const { return settings_; }
  Worker& worker() const { return *worker_; }
  TargetFacts facts() override;

 private:
  // Readies the worker for this target, and returns whether it may pool.
  bool ready(bool for_gpu);
  void take_device_of(const Case& test);
  // Runs the case on the GPU, with a new context after each call that loses it.
  Observations run_on_gpu(const Case& test, Observations (TorchTarget::*run)(const Case&));
  Observations run_eager_once(const Case& test);
  bool skips_kernels_of(const Case& test);
  Observations run_alone(const Case& test);

  TorchSettings settings_;
  TorchRow row_;
  Scrutiny scrutiny_ = Scrutiny::full;
  std::shared_ptr<Worker> worker_;
  std::vector<std::pair<Case, Observations>> prepared_;
  bool was_prepared_ = false;  // The latest case.
};

}  // namespace skew

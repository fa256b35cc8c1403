// PyTorch's own compilers as targets. docs/pytorch-targets.md is their manual.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "oracle/target.h"
#include "targets/torch/worker.h"

namespace skew {

struct TorchSettings {
  // `meta`, `aoti`, `piecewise`, a torch.compile backend's name, or `package.module:callable`.
  std::string target = "inductor";
  std::string python = default_python();
  Seconds timeout{120};  // For one call, with its compilation.
  bool pooling = true;
  std::filesystem::path scratch;  // The system's temporary folder if empty.
  bool uses_gpu = false;          // Every case is then moved there.
  Options options;                // Set for every case, over its own. They need not be inert.
};

enum class Scrutiny : uint8_t {
  full,
  // Inductor's kernels are neither built nor run, unless a size depends on them, and eager's values
  // stand in for theirs. It still shows what the compiler decides: errors, layouts and aliasing.
  layouts,
};

// Construction starts nothing. The first use throws an InputError if the Python, its PyTorch or
// the backend will not do, and a runtime_error if Inductor cannot build code on this machine.
class TorchTarget : public Target {
 public:
  explicit TorchTarget(TorchSettings settings);
  // Another target in the same Python process, which saves starting one.
  TorchTarget(const TorchTarget& sibling, std::string target, Scrutiny scrutiny = Scrutiny::full);

  std::string stage() const override;
  Observations run_eager(const Case& test) override;
  Observations run_compiled(const Case& test) override;
  Randomness randomness(const Case& test) const override;
  size_t batch_size() const override;
  // Each prepared result answers one run_compiled, until the next prepare.
  void prepare(std::span<const Case> upcoming) override;

  void interrupt_when(const std::function<bool()>& stop) override { worker_->interrupt_when(stop); }

  // What the worker's reports on the calls of a compiled case amount to.
  Observations interpret(const Case& test, std::vector<CallReport> reports);

  const TorchSettings& settings() const { return settings_; }
  void add_options(const Options& options) {
    settings_.options.insert(options.begin(), options.end());
  }
  Worker& worker() const { return *worker_; }
  TargetFacts facts() override;
  // Throws an InputError that says whether CUDA or the GPU is missing.
  void require_gpu();

 private:
  // Readies the worker for this target, and returns whether it may pool.
  bool ready();
  // Runs the case on the GPU, and replaces the worker after each call that loses the context.
  Observations run_on_gpu(const Case& test, Observations (TorchTarget::*run)(const Case&));
  Observations run_eager_once(const Case& test);
  bool skips_kernels_of(const Case& test);
  Observations run_alone(const Case& test);

  TorchSettings settings_;
  Scrutiny scrutiny_ = Scrutiny::full;
  std::shared_ptr<Worker> worker_;
  bool has_seen_gpu_ = false;
  std::vector<std::pair<Case, Observations>> prepared_;
};

// The Python that the worker runs for the compiled side of a case.
std::string worker_module(const Case& test, std::string_view target);

// The targets that every PyTorch has, for `skew list`.
std::vector<std::string> torch_target_names();

}  // namespace skew

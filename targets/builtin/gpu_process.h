// A forked child that holds a GPU's context and observes cases there.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <sys/types.h>

#include "base/process/child.h"
#include "compiler/settings.h"
#include "oracle/observation.h"

namespace skew {

// Why the built-in compiler cannot use a GPU here; empty if it can. It starts the driver, after
// which a forked child of this process cannot.
std::string why_no_cuda();

class GpuProcess {
 public:
  enum class Side : uint8_t { eager, compiled };

  explicit GpuProcess(const compiler::Settings& settings);
  GpuProcess(const GpuProcess&) = delete;
  GpuProcess& operator=(const GpuProcess&) = delete;
  ~GpuProcess();

  // Both throw an InputError if there is no GPU to use. If the child dies, every call has crashed.
  Observations observe(Side side, const Case& test);
  // Rehearses the cases on the CPU, and builds the kernels that they want in one call of NVRTC.
  void build_kernels_of(std::span<const Case> cases);

  bool was_killed() const { return ending_ && ending_->was_killed(); }
  bool is_alive() const { return !ending_; }

 private:
  Child child_;
  std::optional<Ending> ending_;
};

}  // namespace skew

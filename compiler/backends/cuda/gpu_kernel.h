// One kernel on its way from parts to launches.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/backends/backend.h"
#include "compiler/backends/cuda/kernel_cache.h"
#include "compiler/backends/cuda/source.h"

namespace skew::compiler::cuda {

class GpuKernel {
 public:
  // Tells the cache that it will be needed.
  GpuKernel(std::span<const Part> parts, Hints hints, Faults faults, KernelCache& cache);

  const Source& source() const { return source_; }
  // Whether its vector accesses are whole and aligned in this call.
  bool admits(std::span<const Memory> buffers, std::span<const int64_t> symbols) const;
  void load(KernelCache& cache);
  // It must be loaded. Returns false if an index check failed, and waits only if it has any.
  bool launch(std::span<const Memory> buffers, std::span<const int64_t> symbols) const;

 private:
  ThreadKernel thread_;
  Source source_;
  Function function_;
};

}  // namespace skew::compiler::cuda

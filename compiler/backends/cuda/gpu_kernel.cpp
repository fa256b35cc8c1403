#include "compiler/backends/cuda/gpu_kernel.h"

#include <algorithm>
#include <bit>

#include "graph/torch/gpu.h"

namespace skew::compiler::cuda {
namespace {

int64_t address_of(const std::byte* memory) {
  return std::bit_cast<int64_t>(memory);
}

}  // namespace

GpuKernel::GpuKernel(std::span<const Part> parts, Hints hints, Faults faults, KernelCache& cache)
    : thread_(build_thread_kernel(parts, hints, faults)), source_(source_of(thread_)) {
  cache.want(source_.text);
}

bool GpuKernel::admits(std::span<const Memory> buffers, std::span<const int64_t> symbols) const {
  constexpr int64_t vector_alignment = 16;
  const auto is_aligned = [&](BufferId buffer) {
    return address_of(buffers[buffer].data) % vector_alignment == 0;
  };
  const auto holds = [&](const auto& multiple) {
    return evaluate(multiple.first, symbols).value_or(1) % multiple.second == 0;
  };
  return std::ranges::all_of(source_.buffers, is_aligned) &&
         std::ranges::all_of(thread_.multiples, holds);
}

void GpuKernel::load(KernelCache& cache) {
  if (!function_) {
    function_ = cache.load(source_.text);
  }
}

bool GpuKernel::launch(std::span<const Memory> buffers, std::span<const int64_t> symbols) const {
  Ints parameters;
  for (const BufferId buffer : source_.buffers) {
    parameters.push_back(address_of(buffers[buffer].data));
  }
  for (const Symbol symbol : source_.symbols) {
    parameters.push_back(symbols[symbol]);
  }
  Tensor failed;
  if (source_.checks_indices) {
    failed = allocate_on_gpu(sizeof(int32_t));
    fill_bytes(failed, 0);
    parameters.push_back(address_of(failed.storage().data()));
  }
  cuda::launch(function_.get(), evaluate(thread_.blocks, symbols).value_or(Interval::unbounded),
               thread_.threads, parameters, gpu_stream());
  return !failed.defined() || read_integer(DType::int32, failed.packed().data()) == 0;
}

}  // namespace skew::compiler::cuda

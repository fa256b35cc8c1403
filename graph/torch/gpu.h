// LibTorch on a CUDA GPU. A tensor's `storage()` there is the GPU's address, not to be read here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "graph/torch/gpu_loss.h"
#include "graph/value/tensor.h"

namespace skew {

// Loads LibTorch's CUDA half, and returns why it cannot be, or nothing. LibTorch looks for that
// half only once, so this must come before any operator. It does not start the driver: a child that
// is forked afterwards can still use the GPU.
std::string load_cuda_libtorch();

// For a scope, says where inputs are made and constructors put their results. Outside of any, that
// is the CPU, which is where generation and the audit need them.
class OnDevice {
 public:
  explicit OnDevice(bool gpu);
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice();

  static bool is_gpu();

 private:
  bool was_gpu_;
};

bool is_on_gpu(const Tensor& tensor);

// What follows works on LibTorch's current stream and allocator, and throws a ProgramError if the
// GPU fails.
void* gpu_stream();
Tensor allocate_on_gpu(int64_t bytes);
void fill_bytes(const Tensor& storage, uint8_t value);
// From the start of one tensor's storage to that of another, wherever they are.
void copy_bytes(const Tensor& from, const Tensor& to, int64_t bytes);

// A tensor whose storage holds the same bytes. It is the argument itself if that is there already.
Tensor storage_on_gpu(const Tensor& tensor);
Tensor storage_on_host(const Tensor& tensor);

// Waits for all work. If some has cost the process its context, returns the error, which every
// later call will meet again.
std::optional<GpuLoss> wait_for_gpu();

}  // namespace skew

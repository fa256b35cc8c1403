#include "graph/torch/gpu.h"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>

#include <ATen/ops/empty.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <dlfcn.h>

#include "base/shared_library.h"
#include "base/text.h"
#include "graph/torch/aten.h"
#include "graph/torch/settings.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

// Beside the CPU's half, wherever the loader has found that.
std::filesystem::path cuda_half_path() {
  std::array<char, PATH_MAX> folder{};
  if (void* cpu_half = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD)) {
    dlinfo(cpu_half, RTLD_DI_ORIGIN, folder.data());
  }
  return std::filesystem::path(folder.data()) / "libtorch_cuda.so";
}

// It is not linked, or every start of skew would pay for it.
const SharedLibrary& cuda_half() {
  static const SharedLibrary library{cuda_half_path().c_str()};
  return library;
}

// Kept by thread, as LibTorch keeps its own modes.
bool& constructs_on_gpu() {
  thread_local bool gpu = false;
  return gpu;
}

template <typename Action>
auto checked(const Action& action) {
  try {
    return action();
  } catch (const c10::OutOfMemoryError&) {
    throw LimitError(std::string(out_of_memory_text));
  } catch (const c10::Error& error) {
    throw ProgramError(error.what_without_backtrace());
  }
}

at::Tensor first_bytes(const Tensor& tensor, int64_t bytes) {
  return to_aten(tensor.on_storage(DType::uint8, Ints{bytes}, Ints{1}, 0));
}

Tensor copied_into(Tensor copy, const Tensor& original) {
  copy_bytes(original, copy, std::ssize(original.storage()));
  return copy;
}

}  // namespace

std::string load_cuda_libtorch() {
  if (!std::filesystem::exists(cuda_half_path())) {
    return formatted("skew was built with a CPU-only PyTorch ({} in {})", libtorch_version(),
                     cuda_half_path().parent_path().string());
  }
  const std::string& problem = cuda_half().problem();
  return problem.empty() ? "" : "PyTorch's CUDA libraries do not load: " + problem;
}

OnDevice::OnDevice(bool gpu) : was_gpu_(std::exchange(constructs_on_gpu(), gpu)) {}

OnDevice::~OnDevice() {
  constructs_on_gpu() = was_gpu_;
}

bool OnDevice::is_gpu() {
  return constructs_on_gpu();
}

bool is_on_gpu(const Tensor& tensor) {
  return to_aten(tensor).is_cuda();
}

// Through PyTorch's stable C interface, which needs none of CUDA's headers.
void* gpu_stream() {
  static auto* const current_stream =
      cuda_half().function<int32_t(int32_t, void**)>("aoti_torch_get_current_cuda_stream");
  void* stream = nullptr;
  if (current_stream(0, &stream) != 0) {
    throw ProgramError("LibTorch has no CUDA stream");
  }
  return stream;
}

Tensor allocate_on_gpu(int64_t bytes) {
  return checked(
      [&] { return from_aten(at::empty({bytes}, at::device(at::kCUDA).dtype(at::kByte))); });
}

void fill_bytes(const Tensor& storage, uint8_t value) {
  if (is_on_gpu(storage)) {
    checked([&] { first_bytes(storage, std::ssize(storage.storage())).fill_(value); });
  } else {
    std::ranges::fill(storage.storage(), std::byte{value});
  }
}

void copy_bytes(const Tensor& from, const Tensor& to, int64_t bytes) {
  if (is_on_gpu(from) || is_on_gpu(to)) {
    checked([&] { first_bytes(to, bytes).copy_(first_bytes(from, bytes)); });
  } else {
    std::copy_n(from.storage().data(), bytes, to.storage().data());
  }
}

Tensor storage_on_gpu(const Tensor& tensor) {
  return is_on_gpu(tensor) ? tensor
                           : copied_into(allocate_on_gpu(std::ssize(tensor.storage())), tensor);
}

Tensor storage_on_host(const Tensor& tensor) {
  return is_on_gpu(tensor)
             ? copied_into(Tensor::allocate(DType::uint8, std::ssize(tensor.storage())), tensor)
             : tensor;
}

std::optional<GpuLoss> wait_for_gpu() {
  try {
    c10::impl::VirtualGuardImpl(at::kCUDA).synchronizeDevice(0);
    return std::nullopt;
  } catch (const c10::AcceleratorError& error) {
    return GpuLoss{error.get_error_code(), error.what_without_backtrace()};
  } catch (const c10::Error& error) {
    return GpuLoss{.message = error.what_without_backtrace()};
  }
}

}  // namespace skew

// Loading and launching machine code, through the driver API.
#include <limits>
#include <vector>

#include <cuda.h>

#include "base/shared_library.h"
#include "base/text.h"
#include "compiler/backends/cuda/api/api.h"

// In two steps, since cuda.h maps some names to their later versions.
#define SKEW_QUOTED(name) #name
#define SKEW_DRIVER(name) library().function<decltype(name)>(SKEW_QUOTED(name))
#define SKEW_CALL(name, ...) check(SKEW_DRIVER(name)(__VA_ARGS__), #name)

namespace skew::compiler::cuda {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary driver{"libcuda.so.1"};
  return driver;
}

void check(CUresult result, std::string_view call) {
  if (result != CUDA_SUCCESS) {
    const char* text = nullptr;
    const bool known = SKEW_DRIVER(cuGetErrorString)(result, &text) == CUDA_SUCCESS;
    throw std::runtime_error(formatted("{}: {}", call, known ? text : "an unknown error"));
  }
}

CUdevice first_device() {
  CUdevice device = 0;
  SKEW_CALL(cuInit, 0);
  SKEW_CALL(cuDeviceGet, &device, 0);
  return device;
}

// The context is kept for the life of the process, as LibTorch keeps it.
void enter_context() {
  static auto* const context = [] {
    CUcontext primary = nullptr;
    SKEW_CALL(cuDevicePrimaryCtxRetain, &primary, first_device());
    return primary;
  }();
  SKEW_CALL(cuCtxSetCurrent, context);
}

using Event = std::unique_ptr<CUevent_st, decltype(&cuEventDestroy)>;

Event new_event() {
  CUevent event = nullptr;
  SKEW_CALL(cuEventCreate, &event, CU_EVENT_DEFAULT);
  return {event, SKEW_DRIVER(cuEventDestroy)};
}

}  // namespace

std::string why_no_gpu() {
  if (!library().problem().empty()) {
    return "this machine has no GPU: NVIDIA's driver, libcuda.so.1, is not installed";
  }
  try {
    first_device();
    return "";
  } catch (const std::runtime_error& error) {
    return formatted("this machine has no GPU that can be used ({})", error.what());
  }
}

int gpu_architecture() {
  int major = 0;
  int minor = 0;
  const CUdevice device = first_device();
  SKEW_CALL(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  SKEW_CALL(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  return (major * 10) + minor;
}

Module::Module(const std::string& cubin) {
  enter_context();
  CUmodule module = nullptr;
  const CUresult result = SKEW_DRIVER(cuModuleLoadData)(&module, cubin.data());
  if (result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_NO_BINARY_FOR_GPU) {
    throw InstallationError("NVIDIA's driver cannot load what NVRTC builds; it may be too old");
  }
  check(result, "cuModuleLoadData");
  // Its kernels may still be running. These calls fail only once the context is lost, which the
  // next checked call reports.
  handle_.reset(module, [wait = SKEW_DRIVER(cuCtxSynchronize),
                         unload = SKEW_DRIVER(cuModuleUnload)](CUmodule loaded) {
    if (wait() == CUDA_SUCCESS) {
      unload(loaded);
    }
  });
}

void* Module::function(const std::string& name) const {
  CUfunction found = nullptr;
  SKEW_CALL(cuModuleGetFunction, &found, static_cast<CUmodule>(handle_.get()), name.c_str());
  return found;
}

void launch(void* function, int64_t blocks, int64_t threads, std::span<int64_t> parameters,
            void* stream) {
  if (blocks > std::numeric_limits<int32_t>::max()) {
    throw std::runtime_error(formatted("a kernel needs {} blocks, more than a grid has", blocks));
  }
  std::vector<void*> addresses;
  for (int64_t& parameter : parameters) {
    addresses.push_back(&parameter);
  }
  static auto* const launch_kernel = SKEW_DRIVER(cuLaunchKernel);
  check(launch_kernel(static_cast<CUfunction>(function), blocks, 1, 1, threads, 1, 1, 0,
                      static_cast<CUstream>(stream), addresses.data(), nullptr),
        "cuLaunchKernel");
}

double seconds_on_gpu(void* stream, const std::function<void()>& enqueue) {
  const Event start = new_event();
  const Event end = new_event();
  SKEW_CALL(cuEventRecord, start.get(), static_cast<CUstream>(stream));
  enqueue();
  SKEW_CALL(cuEventRecord, end.get(), static_cast<CUstream>(stream));
  SKEW_CALL(cuEventSynchronize, end.get());
  float milliseconds = 0;
  SKEW_CALL(cuEventElapsedTime, &milliseconds, start.get(), end.get());
  return milliseconds * 1e-3;
}

}  // namespace skew::compiler::cuda

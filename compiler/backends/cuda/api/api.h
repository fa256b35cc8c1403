// All that skew asks of NVRTC and of CUDA's driver. Both are loaded on first use, so the program
// starts on a machine that has neither. Every call is checked, and a failure throws.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

namespace skew::compiler::cuda {

// Whether the toolkit's headers were there when skew was built. If not, all else here throws.
bool is_built();

// NVRTC rejected the source. The message starts with its first error.
class SourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// NVRTC or the driver cannot do its work, whatever the source. It says nothing of skew's compiler.
class InstallationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Machine code for GPUs of this compute capability, as in 90. It needs no GPU.
std::string compile_to_cubin(const std::string& source, int architecture);

// Why no GPU can be used; empty if one can. After this or any of what follows, a forked child of
// the process cannot use CUDA.
std::string why_no_gpu();

int gpu_architecture();

// Machine code in the primary context of the first visible GPU, which is LibTorch's too.
class Module {
 public:
  explicit Module(const std::string& cubin);
  // Valid for as long as the module is.
  void* function(const std::string& name) const;

 private:
  std::shared_ptr<void> handle_;
};

// Each parameter is 8 bytes wide.
void launch(void* function, int64_t blocks, int64_t threads, std::span<int64_t> parameters,
            void* stream);

// The time that the GPU takes for what `enqueue` puts on the stream.
double seconds_on_gpu(void* stream, const std::function<void()>& enqueue);

}  // namespace skew::compiler::cuda

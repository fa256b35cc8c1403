// Takes the place of the other files here in a build without the CUDA toolkit.
#include "compiler/backends/cuda/api/api.h"

namespace skew::compiler::cuda {

bool is_built() {
  return false;
}

std::string why_no_gpu() {
  return "this skew was built without the CUDA toolkit";
}

std::string compile_to_cubin(const std::string& /*source*/, int /*architecture*/) {
  throw std::logic_error(why_no_gpu());
}

int gpu_architecture() {
  throw std::logic_error(why_no_gpu());
}

Module::Module(const std::string& /*cubin*/) {
  throw std::logic_error(why_no_gpu());
}

void* Module::function(const std::string& /*name*/) const {
  throw std::logic_error(why_no_gpu());
}

void launch(void* /*function*/, int64_t /*blocks*/, int64_t /*threads*/,
            std::span<int64_t> /*parameters*/, void* /*stream*/) {
  throw std::logic_error(why_no_gpu());
}

double seconds_on_gpu(void* /*stream*/, const std::function<void()>& /*enqueue*/) {
  throw std::logic_error(why_no_gpu());
}

}  // namespace skew::compiler::cuda

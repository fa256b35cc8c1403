// Takes the place of backends/llvm/ in a build without LLVM.
#include <stdexcept>

#include "compiler/backends/backend.h"
#include "compiler/settings.h"

namespace skew::compiler {

bool is_built(Backend backend) {
  return backend == Backend::interp;
}

std::unique_ptr<Code> compile_natively(std::span<const Kernel* const> /*kernels*/) {
  throw std::logic_error("this skew was built without LLVM");
}

}  // namespace skew::compiler

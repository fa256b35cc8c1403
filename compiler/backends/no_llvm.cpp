// Takes the place of backends/llvm/ in a build without LLVM.
#include <stdexcept>

#include "compiler/backends/backend.h"

namespace skew::compiler {

bool has_llvm() {
  return false;
}

std::unique_ptr<Code> compile_natively(std::span<const Kernel* const> /*kernels*/,
                                       Reductions /*reductions*/) {
  throw std::logic_error("this skew was built without LLVM");
}

}  // namespace skew::compiler

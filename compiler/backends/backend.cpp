#include "compiler/backends/backend.h"

#include <set>
#include <stdexcept>

#include "base/text.h"
#include "compiler/backends/cuda/api/api.h"
#include "compiler/settings.h"

namespace skew::compiler {

bool is_built(Backend backend) {
  return backend == Backend::interp || (backend == Backend::llvm ? has_llvm() : cuda::is_built());
}

void check_names(const Kernel& kernel) {
  std::set<std::string_view> declared;
  for (const BlockSize& constant : kernel.block_sizes) {
    if (!declared.insert(constant.name).second) {
      throw std::runtime_error(formatted("a kernel defines {} twice", constant.name));
    }
  }
}

}  // namespace skew::compiler

#include "compiler/backends/backend.h"

#include <set>
#include <stdexcept>

#include "graph/support/text.h"

namespace skew::compiler {

void check_names(const Kernel& kernel) {
  std::set<std::string_view> declared;
  for (const BlockSize& constant : kernel.block_sizes) {
    if (!declared.insert(constant.name).second) {
      throw std::runtime_error(formatted("a kernel defines {} twice", constant.name));
    }
  }
}

}  // namespace skew::compiler

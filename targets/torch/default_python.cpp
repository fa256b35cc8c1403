#include "targets/torch/default_python.h"

#include <unistd.h>

namespace skew {

std::string default_python() {
  return access(SKEW_DEFAULT_PYTHON, F_OK) == 0 ? SKEW_DEFAULT_PYTHON : "python3";
}

}  // namespace skew

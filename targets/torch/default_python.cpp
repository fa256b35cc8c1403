#include "targets/torch/default_python.h"

#include <cstdlib>

#include <unistd.h>

namespace skew {

// The wheel's launcher names the Python that it was installed in.
std::string default_python() {
  if (const char* own = std::getenv("SKEW_DEFAULT_PYTHON")) {
    return own;
  }
  return access(SKEW_DEFAULT_PYTHON, F_OK) == 0 ? SKEW_DEFAULT_PYTHON : "python3";
}

}  // namespace skew

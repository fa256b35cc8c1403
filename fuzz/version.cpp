#include "fuzz/version.h"

namespace skew {

std::string skew_version() {
  return SKEW_VERSION;
}

}  // namespace skew

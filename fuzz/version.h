// skew's own version.
#pragma once

#include <string>

namespace skew {

std::string skew_version();

}  // namespace skew

// Keeps a case's names clear of those that printed source code needs for itself.
#pragma once

#include <string_view>

#include "graph/case/case.h"

namespace skew {

// The case with underscores added to each name that is among the space-separated `reserved`.
Case avoiding_names(Case test, std::string_view reserved);

}  // namespace skew

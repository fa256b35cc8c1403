// What a case exercises, for a campaign's statistics.
#pragma once

#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// Those that show without running it, in any order and perhaps more than once.
std::vector<std::string> features_of(const Case& test);

}  // namespace skew

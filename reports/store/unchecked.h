// What a campaign was asked to check and did not. Exit code 4 and every report follow from this.
#pragma once

#include <string>
#include <vector>

#include "reports/store/summary.h"

namespace skew {

// Each as "what: why". Empty if the work was done.
std::vector<std::string> unchecked_in(const Summary& summary);

}  // namespace skew

// The options of Inductor that campaigns vary. None of them is allowed to change a result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/case/options.h"

namespace skew {

// Those that do something on this device.
std::vector<OptionRange> inductor_options(std::string_view device);

}  // namespace skew

// The options of Inductor that campaigns vary. None of them is allowed to change a result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "targets/descriptor.h"

namespace skew {

// Those that this PyTorch has, and that do something on this device.
std::vector<OptionRange> inductor_options(std::string_view torch_version, std::string_view device);

}  // namespace skew

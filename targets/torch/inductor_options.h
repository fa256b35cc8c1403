// The options of Inductor that campaigns vary. None of them is allowed to change a result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/value/value.h"

namespace skew {

struct InductorOption {
  std::string name;  // As a case spells it.
  Values values;     // None is the default.
  int chance = 0;    // In percent of the cases that have options.
};

// Those that this PyTorch has, and that do something on this device.
std::vector<InductorOption> inductor_options(std::string_view torch_version,
                                             std::string_view device);

}  // namespace skew

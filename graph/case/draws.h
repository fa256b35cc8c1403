// Which nodes draw random numbers.
#pragma once

#include "graph/case/case.h"

namespace skew {

// False for a random operator whose arguments switch it off, as `train=False` does.
bool may_draw(const Node& node);
bool may_draw(const Graph& graph);

}  // namespace skew

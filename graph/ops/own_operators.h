// The nodes that are not ATen's: let, check, boundary and user_kernel.
#pragma once

#include <vector>

#include "graph/ops/operator.h"

namespace skew {

std::vector<Operator> own_operators();

}  // namespace skew

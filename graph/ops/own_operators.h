// The nodes that are not ATen's: let, check, boundary, user_kernel, float8_mm, and those of
// regions.
#pragma once

#include <vector>

#include "graph/ops/operator.h"

namespace skew {

std::vector<Operator> own_operators();

// `make_dual(primal, tangent)`, and `split_dual(dual)`, which gives both back. No file can name
// them.
const Operator& make_dual_operator();
const Operator& split_dual_operator();

}  // namespace skew

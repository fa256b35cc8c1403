// The lines of a graph that are no calls: those that begin, divide and end regions, and those that
// act on Python's state. graph/run/unroll.h gives them their meaning.
#pragma once

#include <vector>

#include "graph/ops/operator.h"

namespace skew {

std::vector<Operator> region_operators();

}  // namespace skew

// Products of matrices in 8-bit floats, a dtype that no tensor of a case has.
#pragma once

#include "graph/value/value.h"

namespace skew {

// Takes the arguments of `float8_mm`. python/skew/printed/float8.py is its twin.
Tensor float8_product(const Values& arguments);

}  // namespace skew

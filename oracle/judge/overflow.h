// Overflow between the steps of one operator. Whether `a + 2 * b` or a long product comes out
// finite then depends on the order of the steps and on fused multiply-adds, which are not promised.
#pragma once

#include "graph/case/case.h"

namespace skew {

// Whether the case's one call gives an operator of several steps such operands. The call must have
// passed the audit.
bool may_overflow_inside(const Case& single);

}  // namespace skew

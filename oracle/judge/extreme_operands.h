// Operands on which correct implementations may disagree. Each function looks at a case's one call,
// which must have passed the audit.
#pragma once

#include "graph/case/case.h"

namespace skew {

// Whether an operator may overflow between its steps. If `a + 2 * b` or a long product comes out
// finite then depends on their order and on fused multiply-adds, which are not promised.
bool may_overflow_inside(const Case& single);

// Whether an operator gets a NaN. Autograd calls the gradient there arbitrary, and eager's own
// vector and scalar loops disagree on it.
bool computes_with_nan(const Case& single);

}  // namespace skew

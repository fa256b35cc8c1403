// Whether every correct implementation of an operator must give these very results.
#pragma once

#include "graph/case/precision.h"
#include "graph/ops/operator.h"

namespace skew {

// It takes the arguments as exact, and errs towards "no".
bool is_exact_call(const Operator& op, const Values& arguments, const Values& results,
                   const Precision& allowed);

}  // namespace skew

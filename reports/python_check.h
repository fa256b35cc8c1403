// The comparisons inside a Python reproducer.
#pragma once

#include <string>

#include "graph/case/case.h"
#include "graph/print/python_compile.h"
#include "oracle/oracle.h"

namespace skew {

// The body of `check(compiled)`, which returns what disagrees. For a finding it looks at that
// difference alone, and otherwise at every value of every call.
std::string python_check_body(const Case& test, const Outcome& outcome, Route route);

// Whether that body needs `program_in_float64` and `beyond_rounding`.
bool needs_baseline(const Focus& focus);

}  // namespace skew

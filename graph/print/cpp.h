// A case's graph as a C++ function on ATen.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// The same case, with no name that C++ or the printed code needs for itself.
Case with_cpp_names(const Case& test);

// For such a case: defines `skew::Values eager(const skew::Scope& inputs)`, which needs
// graph/print/cpp_support.h.
std::string cpp_function(const Case& test);

}  // namespace skew

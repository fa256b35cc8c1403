// The precision that a case allows, as Python.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// Statements that set it, where PyTorch's defaults may differ from it.
std::string python_precision(const Case& test);

}  // namespace skew

// A case as a Graphviz drawing.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

std::string to_dot(const Case& test);

}  // namespace skew

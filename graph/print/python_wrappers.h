// The operators whose public Python spelling takes other arguments than their schema does.
#pragma once

#include <optional>
#include <string>

#include "graph/case/node.h"

namespace skew {

// Nothing for any other operator, and for arguments that the spelling cannot express.
std::optional<std::string> as_wrapper(const Node& node);

// Many `out` overloads are internal: Python's function takes no such argument.
bool python_takes_out(const Operator& overload);

}  // namespace skew

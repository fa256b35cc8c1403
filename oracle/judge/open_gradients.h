// Which gradients depend on values that are unspecified.
#pragma once

#include <string_view>
#include <vector>

#include "graph/run/audit.h"

namespace skew {

// For each input of a case with one call, which must run to its end: what leaves its gradient open,
// or nothing. It is open if, on a way from that input to an output, an operator's derivative may
// depend on an unspecified operand or result.
std::vector<std::string_view> causes_of_open_gradients(const Case& single, Draws draws);

}  // namespace skew

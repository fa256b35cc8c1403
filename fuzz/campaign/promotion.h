// From a cheap screen's hit to a case for the whole compiler.
#pragma once

#include <optional>

#include "oracle/oracle.h"

namespace skew {

// Turns a wrong prediction into a case in which the compiler relies on it: the graph up to that
// result, which then feeds a consumer and as_strided. Nothing for any other outcome.
std::optional<Case> relying_on_prediction(const Case& hit, const Outcome& outcome);

}  // namespace skew

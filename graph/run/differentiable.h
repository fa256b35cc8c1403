// Whether eager autograd takes a call, and can be trusted with it. A compiler works on a copy of
// the program without its writes, so it may differentiate what eager refuses to; such a call counts
// as undefined.
#pragma once

#include <optional>
#include <string>

#include "graph/case/case.h"

namespace skew {

// It runs the graph unguarded, so the call must have passed the audit without gradients.
std::optional<std::string> objection_of_autograd(const Case& test, const Call& call);

}  // namespace skew

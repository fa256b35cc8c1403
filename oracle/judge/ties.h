// Which of several tied elements an index names is open, but it must name one of them.
#pragma once

#include <vector>

#include "oracle/judge/trust.h"

namespace skew {

// Those of `elements` at which the compiled index names another value than eager's does, or none.
// Empty unless the output is itself the indices that an operator gives along a dimension.
std::vector<size_t> indices_outside_ties(const Trust::Audited& audited, size_t output,
                                         const Snapshot& eager, const Snapshot& compiled,
                                         std::vector<size_t> elements);

}  // namespace skew

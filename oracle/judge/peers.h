// The numeric rule for a tensor as a whole. Eager's error at one element is one random draw, which
// among a million is often next to nothing; its errors at other elements tell the usual size.
#pragma once

#include <vector>

#include "oracle/observation.h"

namespace skew {

// Whether compiled's root mean square error is within the allowed ratio of eager's.
bool is_as_accurate(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise);

// In a large tensor, drops the elements at which compiled is not clearly further from float64 than
// eager is at their peers: the elements of about their magnitude, or a little less.
void excuse_by_peers(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise,
                     std::vector<size_t>& elements);

}  // namespace skew

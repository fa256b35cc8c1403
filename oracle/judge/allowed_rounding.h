// Which differences count as plain rounding once noise has moved them as far. Others that it moves
// show an unstable call, of which nothing can be said.
#pragma once

#include "oracle/judge/stability.h"

namespace skew {

// Either compiled is as accurate as eager over the tensor, or the call computes in a coarser format
// than the tensor's, and the suspect is within that one's tolerance. A product's error follows its
// terms, so that tolerance is taken around the tensor's largest element.
bool looks_like_rounding(Reference& reference, const Observation& eager,
                         const Observation& compiled, const Suspect& suspect);

}  // namespace skew

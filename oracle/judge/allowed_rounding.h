// The tolerance for a program that allows TF32 or other coarse products.
#pragma once

#include <vector>

#include "oracle/judge/stability.h"

namespace skew {

// A product's error follows its terms, so no tolerance around one element describes it. This drops
// the suspects that are within the coarse format's tolerance of their tensor's largest element, and
// that noise of the allowed size moves as far.
void excuse_allowed_rounding(Reference& reference, const Observation& eager,
                             const Observation& compiled, std::vector<Suspect>& suspects);

}  // namespace skew

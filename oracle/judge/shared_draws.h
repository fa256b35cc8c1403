// Whether the two sides of one call drew the same random numbers.
#pragma once

#include "graph/run/audit.h"
#include "oracle/target.h"

namespace skew {

// Without running anything.
bool surely_draws_alike(Randomness::Source source, const Case& test, const CallAudit& audit);

// `audit` is of that call. Where the target's word does not settle it, the case is compiled again
// with its draws as further outputs: they must be eager's, and the rest must be `compiled` again.
bool drew_the_same(Target& target, const Case& test, size_t call, const CallAudit& audit,
                   const Observation& compiled);

}  // namespace skew

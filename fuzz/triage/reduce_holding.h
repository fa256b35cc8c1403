// A reduction on a cheaper stage, or in haste, may lose the target's own failure on its way.
#pragma once

#include <functional>

#include "fuzz/triage/investigate.h"

namespace skew {

// Asks `holds` about the result of `reduce` alone. If the failure is gone, it goes back to the last
// case that had it, and from there `holds` must agree to every step.
Case reduce_holding(const Case& failing, const InvestigationHooks& hooks,
                    const std::function<bool(const Case&)>& holds,
                    const std::function<Case(const Case&, const InvestigationHooks&)>& reduce);

}  // namespace skew

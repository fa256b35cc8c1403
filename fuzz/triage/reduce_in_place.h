// Reduces on a target that has a worker, where a check takes seconds.
#pragma once

#include <utility>

#include "fuzz/triage/investigate.h"

namespace skew {

// The reduced case, and how it fares on the whole target.
std::pair<Case, Outcome> reduce_in_place(const Selection& selection, Target& target,
                                         const Case& failing, const Outcome& outcome,
                                         const InvestigationHooks& hooks);

}  // namespace skew

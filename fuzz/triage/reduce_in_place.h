// Reduces on a target that has a worker, where a check takes seconds.
#pragma once

#include <utility>

#include "fuzz/triage/investigate.h"

namespace skew {

// Hastily, and in a batch of one, since even that shares what can be shared.
std::function<Outcome(const Case&)> checking_on(Target& target);

// The reduced case, and how it fares on the whole target.
std::pair<Case, Outcome> reduce_in_place(const Selection& selection, Target& target,
                                         const Case& failing, const Outcome& outcome,
                                         const InvestigationHooks& hooks);

}  // namespace skew

// Knowing a finding again without reducing the case that shows it.
#pragma once

#include <functional>
#include <vector>

#include "fuzz/triage/investigate.h"

namespace skew {

// The known finding that this failure is another sighting of, if a few checks can tell.
const Finding* recognise(const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known,
                         const std::function<Outcome(const Case&)>& check);

// The same by any means: the known finding, or a variant of one whose cure mends this failure too.
// A failure that lacks an ingredient which the finding needs is worth reducing, and no repeat.
std::optional<Dossier> as_repeat(const Selection& selection, const Trial& failing,
                                 const Outcome& outcome, std::vector<Finding> known,
                                 const std::function<Outcome(const Case&)>& check);

}  // namespace skew

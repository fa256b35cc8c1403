// Knowing a finding again without reducing the case that shows it.
#pragma once

#include <functional>
#include <vector>

#include "reports/store/finding.h"

namespace skew {

// The known finding that this failure is another sighting of, if a few checks can tell.
const Finding* recognise(const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known,
                         const std::function<Outcome(const Case&)>& check);

}  // namespace skew

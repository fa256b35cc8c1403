// A count over time, as SVG.
#pragma once

#include <string>

#include "reports/store/timeline.h"

namespace skew {

// The time axis runs from `start` to `end`, in Unix time.
std::string plot(const std::string& title, const Timeline& points, double start, double end);

}  // namespace skew

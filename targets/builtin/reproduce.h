// The one function that a repro.cpp calls.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "oracle/observation.h"

namespace skew {

// Compiles the case, compares each call with `eager` or else with the graph run eagerly, and prints
// what differs. Returns the exit code: 1 while they disagree, else 0. A run that takes over a
// minute ends by SIGALRM.
int reproduce(std::string_view case_text, const Function& eager, std::string_view backend,
              const std::vector<std::string>& faults);

}  // namespace skew

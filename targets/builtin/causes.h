// What a failure of the built-in compiler depends on.
#pragma once

#include "targets/descriptor.h"

namespace skew {

// Each option whose pass it needs.
std::vector<Cure> cures_among_options(const Trial& trial);

// The first pass after which it shows; or, if it needs none, the narrowest part that it does need.
std::optional<Cure> cause_in_builtin(const Trial& trial);

}  // namespace skew

// Turning intermediates into inputs, with the layout and the values that eager gives them.
#pragma once

#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// Replaces the nodes from `begin` to `end`, and drops the calls that raise before they are through.
// With `unbacked`, each new input's first size is marked so.
void freeze(Case& test, size_t begin, size_t end, bool unbacked);

// Freezes every node that has one of these operators and that all calls get past.
Case without_operators(Case test, const std::vector<std::string>& names);

}  // namespace skew

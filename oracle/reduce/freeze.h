// Turning intermediates into inputs, with the layout and the values that eager gives them.
#pragma once

#include <functional>

#include "graph/case/case.h"

namespace skew {

// Replaces the nodes from `begin` to `end`, and drops the calls that raise before they are through.
// With `unbacked`, each new input's first size is marked so.
void freeze(Case& test, size_t begin, size_t end, bool unbacked);

// Freezes every node that is chosen and that all calls get past.
Case without_nodes(Case test, const std::function<bool(const Node&)>& chosen);

}  // namespace skew

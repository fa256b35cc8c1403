// Turning intermediates into inputs, with the layout and the values that eager gives them.
#pragma once

#include <functional>
#include <optional>

#include "graph/case/case.h"

namespace skew {

// Replaces the nodes from `begin` to `end`, and drops the calls that raise before they are through.
// A construct goes as a whole, and nothing is frozen inside one.
void freeze(Case& test, size_t begin, size_t end, std::optional<size_t> unbacked_axis = {});

// Whether a result of that node may have a size that a compiler cannot know.
bool may_have_unbacked_size(const Case& test, size_t node);

// Freezes every node that is chosen and that all calls get past.
Case without_nodes(Case test, const std::function<bool(const Node&)>& chosen);

}  // namespace skew

// Which node of a reduced graph a reader should look at first.
#pragma once

#include <optional>

#include "oracle/oracle.h"

namespace skew {

// The last that computed or wrote what differs, or the one that an error names. The cause may lie
// in an earlier one. Nothing for a graph without nodes.
std::optional<size_t> failing_node(const Graph& graph, const Outcome& outcome);

}  // namespace skew

// Nested graphs. A construct's regions stand in the one list of nodes, from the line that begins it
// to its `end`, so that whatever edits or searches nodes reaches into them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// Of nodes that a call runs, so that no case takes for ever.
inline constexpr int64_t most_steps_of_a_call = 100'000;

// The positions of a construct's own lines. With only one region, `middle` is `end`.
struct Bracket {
  size_t begin = 0;
  size_t middle = 0;
  size_t end = 0;
};

// For a graph without a flaw.
Bracket bracket_at(std::span<const Node> nodes, size_t begin);

// The position after the node, or after the construct that it begins.
size_t position_after(std::span<const Node> nodes, size_t position);

// For each node, the number of regions that it stands in. A construct's own lines are outside it.
std::vector<size_t> depths_of(std::span<const Node> nodes);

// Whether the nodes are whole constructs and single nodes.
bool is_balanced(std::span<const Node> nodes);

// PyTorch's higher-order operators, whose regions are traced whether they run or not.
constexpr bool is_higher_order(Construct construct) {
  return construct >= Construct::cond && construct <= Construct::scan;
}

// The first line that is out of place, uses a name that it cannot see, or does not fit its
// construct. One past the last node stands for the outputs.
struct Flaw {
  size_t node = 0;
  std::string cause;
};
std::optional<Flaw> flaw_in(const Case& test);

}  // namespace skew

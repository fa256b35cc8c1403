// Reads one line of a graph, and picks the overload that its arguments fit.
#pragma once

#include <optional>
#include <string_view>

#include "graph/case/node.h"
#include "graph/syntax/expr_parser.h"

namespace skew {

// Adds the node's results to `names`. A blank line or a comment gives nothing. Throws a
// SyntaxError.
std::optional<Node> parse_node(std::string_view line, NameTypes& names);

}  // namespace skew

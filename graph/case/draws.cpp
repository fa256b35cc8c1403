#include "graph/case/draws.h"

#include <algorithm>

namespace skew {

bool may_draw(const Node& node) {
  const auto is = [&](std::string_view parameter, const Expr& literal) {
    return node.op->position_of(parameter) && node.argument(parameter) == literal;
  };
  return node.op->traits.random && !is("dropout_p", 0.0) && !is("dropout_p", 0) &&
         !is("train", false) && !is("training", false);
}

bool may_draw(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const Node& node) { return may_draw(node); });
}

}  // namespace skew

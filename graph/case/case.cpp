#include "graph/case/case.h"

#include "base/algorithm.h"

namespace skew {

const TensorSpec& Call::spec_of(const Input& input) const {
  const auto found = inputs.find(input.name);
  return found == inputs.end() ? input.spec : found->second;
}

std::vector<std::string> scalar_arguments(const Case& test) {
  std::vector<std::string> names;
  const auto note = [&](const std::string& name) {
    if (test.calls.front().symbols.contains(name)) {
      names.push_back(name);
    }
  };
  for (const Node& node : test.graph.nodes) {
    for_each_use(node, note);
  }
  std::ranges::for_each(test.graph.outputs, note);
  sort_unique(names);
  return names;
}

std::vector<std::string> operator_names(const Graph& graph) {
  std::vector<std::string> names;
  for (const Node& node : graph.nodes) {
    if (node.op->kind != OperatorKind::let) {
      names.push_back(node.op->name);
    }
  }
  return names;
}

}  // namespace skew

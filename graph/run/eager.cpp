#include "graph/run/eager.h"

#include "base/algorithm.h"
#include "graph/torch/modes.h"

namespace skew {

void bind_results(const Node& node, const Values& results, Scope& scope) {
  if (node.op->returns_list() && !node.results.empty() && node.results.size() != results.size()) {
    throw ProgramError(formatted("{} returned {}, not {}", node.op->full_name(),
                                 counted(results.size(), "value"), node.results.size()));
  }
  for (size_t i = 0; i < node.results.size(); ++i) {
    scope[node.results[i]] = results[i];
  }
}

Values call_in_modes(const Node& node, const Values& arguments) {
  const InModes modes(node.modes);
  return node.op->call(arguments);
}

void run_node(const Node& node, Scope& scope) {
  bind_results(node, call_in_modes(node, evaluate_all(node.arguments, scope)), scope);
}

Values run_graph(const Graph& graph, Scope scope) {
  for (const Node& node : graph.nodes) {
    run_node(node, scope);
  }
  return values_named(graph.outputs, scope);
}

Values values_named(const std::vector<std::string>& names, const Scope& scope) {
  return mapped(names, [&](const std::string& name) { return scope.at(name); });
}

}  // namespace skew

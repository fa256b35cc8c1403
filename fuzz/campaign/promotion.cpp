#include "fuzz/campaign/promotion.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/run/audit.h"

namespace skew {
namespace {

// Adds the node and returns its result as an output, if the case then still runs and is defined.
void try_consumer(Case& test, std::string_view op, Exprs arguments) {
  NameSet taken = defined_names(test);
  Case longer = test;
  Node node = make_node(operator_named(op), std::move(arguments));
  node.results = {fresh_name("use", taken)};
  longer.graph.outputs.push_back(node.results.front());
  longer.graph.nodes.push_back(std::move(node));
  const CallAudit audit = audit_call(longer, longer.calls.front());
  if (!audit.error && !audit.undefined && !audit.audit.read_outside_argument()) {
    test = std::move(longer);
  }
}

}  // namespace

std::optional<Case> relying_on_prediction(const Case& hit, const Outcome& outcome) {
  const std::string& name = outcome.focus.result;
  Case test = hit;
  std::vector<Node>& nodes = test.graph.nodes;
  const auto producer =
      std::ranges::find_if(nodes, [&](const Node& node) { return contains(node.results, name); });
  if (name.empty() || producer == nodes.end()) {
    return std::nullopt;
  }
  nodes.erase(producer + 1, nodes.end());
  test.graph.outputs.clear();
  // The prediction was made for these sizes, and the result must not be an output: a compiler would
  // then copy it into the predicted layout.
  test.calls = {hit.calls.at(outcome.call)};
  test.dynamism = Dynamism::automatic;
  for (Input& input : test.inputs) {
    input.dims.clear();
  }
  const Expr result = Expr::named(name);
  try_consumer(test, "mul.Tensor", {result, result});
  try_consumer(test, "as_strided",
               {result, Expr::list({Expr(Form::numel, {result})}), Expr::list(Exprs{1})});
  if (test.graph.outputs.empty()) {
    test.graph.outputs = {name};
  }
  remove_dead_nodes(test.graph);
  remove_unused_inputs(test);
  return test;
}

}  // namespace skew

#include "oracle/contract.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew {

Severity Contract::severity_of(Verdict kind) const {
  if (kind <= Verdict::layout_assert) {
    return Severity::high;
  }
  if (kind <= Verdict::missing_error) {
    return errors;
  }
  return kind == Verdict::alias ? aliasing : strides;
}

Case Contract::fitted(Case test) const {
  if (needs_pieces && !contains(operator_names(test.graph), "boundary")) {
    insert_at(test.graph.nodes, test.graph.nodes.size() / 2,
              make_node(operator_named("boundary"), {}));
  }
  test.calls.resize(std::min(test.calls.size(), most_calls));
  for (Input& input : test.inputs) {
    input.role = takes_globals ? input.role : Role::argument;
    input.dims.resize(domain.dynamic ? input.dims.size() : 0);
  }
  test.dynamism = domain.dynamic ? test.dynamism : Dynamism::fixed;
  for (const Node& node : test.graph.nodes) {
    if (!domain.number_outputs && !node.op->results.empty() &&
        node.op->results[0].base != BaseType::tensor) {
      std::erase_if(test.graph.outputs,
                    [&](const std::string& name) { return contains(node.results, name); });
    }
  }
  return test;
}

}  // namespace skew

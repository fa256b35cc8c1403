#include "oracle/judge/ties.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"
#include "oracle/judge/numeric.h"

namespace skew {
namespace {

bool gives_indices_of_exact_values(const Node& node, const Audit& audit) {
  const Hazard hazard = node.op->traits.hazard;
  return (hazard == Hazard::picks_extreme || hazard == Hazard::orders) &&
         node.op->position_of("dim") && node.arguments[0].is_name() &&
         audit.quality_of(node.arguments[0].name()) == Quality::exact;
}

// What the names hold just after that node.
Scope scope_after(const Case& single, const Node& last) {
  const GradMode no_grad(false);
  Scope scope = make_inputs(single, single.calls.front());
  seed_libtorch(single.seed);
  for (const Node& node : single.graph.nodes) {
    run_node(node, scope);
    if (&node == &last) {
      break;
    }
  }
  return scope;
}

}  // namespace

std::vector<size_t> indices_outside_ties(const Trust::Audited& audited, size_t output,
                                         const Snapshot& eager, const Snapshot& compiled,
                                         std::vector<size_t> elements) {
  const Graph& graph = audited.single.graph;
  if (output >= graph.outputs.size() || eager.dtype != DType::int64 || audited.audit.error) {
    return {};
  }
  const std::string& name = graph.outputs[output];
  const auto node = std::ranges::find_if(graph.nodes, [&](const Node& other) {
    return !other.results.empty() && other.results.back() == name;
  });
  if (node == graph.nodes.end() || !gives_indices_of_exact_values(*node, audited.audit.audit)) {
    return {};
  }
  const Scope scope = scope_after(audited.single, *node);
  const auto& operand = scope.at(node->arguments[0].name()).as<Tensor>();
  const Value dim = evaluate(node->argument("dim"), scope);
  const std::vector<Number> values = numbers_of(operand);
  const std::vector<Number> own = numbers_of(scope.at(name).as<Tensor>());
  // The operand as [outer, length, inner], and the indices as [outer, picked, inner].
  int64_t length = operand.numel();
  int64_t inner = 1;
  if (const auto rank = std::ssize(operand.size()); dim.is<int64_t>() && rank > 0) {
    const auto axis = static_cast<size_t>((dim.as<int64_t>() + rank) % rank);
    length = operand.size()[axis];
    inner = element_count(operand.size().subspan(axis + 1));
  }
  if (values.empty() || own.size() != eager.count()) {
    return {};
  }
  const int64_t picked = std::ssize(own) * length / operand.numel();
  std::erase_if(elements, [&](size_t element) {
    const auto i = static_cast<int64_t>(element);
    const auto value_at = [&](Number index) {
      const auto position = static_cast<int64_t>(index.real());
      return values[(((i / (picked * inner) * length) + position) * inner) + (i % inner)];
    };
    const auto is_tied = [&](Number index) {
      return index.real() >= 0 && index.real() < static_cast<double>(length) &&
             distance(value_at(index), value_at(own[element])) == 0;
    };
    // Eager's is not if the program has written to the indices since.
    return is_tied(compiled.number(element)) || !is_tied(eager.number(element));
  });
  return elements;
}

}  // namespace skew

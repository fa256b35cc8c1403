#include "oracle/judge/shared_draws.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/draws.h"
#include "graph/case/edit.h"
#include "graph/case/regions.h"
#include "graph/value/strides.h"
#include "oracle/judge/numeric.h"

namespace skew {
namespace {

// Then there is no order to change, and only one way to lay the numbers out.
bool has_one_plain_draw(const Case& test, const CallAudit& audit) {
  std::vector<Node> nodes = (audit.unrolled ? *audit.unrolled : test).graph.nodes;
  std::erase_if(nodes, [](const Node& node) { return !may_draw(node); });
  const auto is_plain = [&](const std::string& name) {
    const auto found = audit.audit.scope().find(name);
    if (found == audit.audit.scope().end()) {
      return false;
    }
    const auto* tensor = found->second.get<Tensor>();
    return tensor == nullptr || same_significant_strides(tensor->size(), tensor->stride(),
                                                         contiguous_strides(tensor->size()));
  };
  return nodes.size() == 1 && std::ranges::all_of(operand_names(nodes[0]), is_plain) &&
         std::ranges::all_of(nodes[0].results, is_plain);
}

// A region keeps its draws to itself. What a home holds follows the outputs, where they would go.
bool can_return_draws(const Graph& graph) {
  const std::vector<size_t> depths = depths_of(graph.nodes);
  for (size_t i = 0; i < depths.size(); ++i) {
    if (depths[i] > 0 && may_draw(graph.nodes[i])) {
      return false;
    }
  }
  return assigned_variables(graph).empty();
}

// Copies, since a later node may overwrite a draw; and detached, so that no gradient changes.
Case returning_draws(const Case& test) {
  Case probe = test;
  probe.graph.nodes.clear();
  NameSet taken = defined_names(test);
  for (const Node& node : test.graph.nodes) {
    probe.graph.nodes.push_back(node);
    if (!may_draw(node)) {
      continue;
    }
    for (std::string name : node.results.empty() ? written_names(node) : node.results) {
      for (const std::string_view op : {"detach", "clone"}) {
        probe.graph.nodes.push_back(make_node(operator_named(op), {Expr::named(name)}));
        name = fresh_name("drawn", taken);
        probe.graph.nodes.back().results = {name};
      }
      probe.graph.outputs.push_back(name);
    }
  }
  return probe;
}

bool are_close(const Snapshot& left, const Snapshot& right) {
  return left.dtype == right.dtype && left.bytes.size() == right.bytes.size() &&
         unequal_elements(left, right, false).empty();
}

}  // namespace

bool surely_draws_alike(Randomness::Source source, const Case& test, const CallAudit& audit) {
  using Source = Randomness::Source;
  // On a GPU, a compiled checkpoint draws from a generator of its own.
  const bool is_forked = is_on_gpu(test) && contains(operator_names(test.graph), "checkpoint");
  return source == Source::eager ||
         (source == Source::generator && !is_forked && has_one_plain_draw(test, audit));
}

bool drew_the_same(Target& target, const Case& test, size_t call, const CallAudit& audit,
                   const Observation& compiled) {
  using Source = Randomness::Source;
  const Source source = target.randomness(test).source;
  if (surely_draws_alike(source, test, audit)) {
    return true;
  }
  if (source == Source::own || compiled.failure || !can_return_draws(test.graph)) {
    return false;
  }
  Case probe = returning_draws(test);
  probe.calls.resize(call + 1);
  const Observation expected = target.run_eager(probe).at(call);
  const Observation actual = target.run_compiled(probe).at(call);
  const size_t own = test.graph.outputs.size();
  if (expected.failure || actual.failure || actual.outputs.size() != expected.outputs.size()) {
    return false;
  }
  return std::ranges::equal(std::span(expected.outputs).subspan(own),
                            std::span(actual.outputs).subspan(own), are_close) &&
         std::ranges::equal(compiled.outputs, std::span(actual.outputs).first(own), are_close) &&
         std::ranges::equal(compiled.inputs, actual.inputs, are_close) &&
         std::ranges::equal(compiled.gradients, actual.gradients, are_close);
}

}  // namespace skew

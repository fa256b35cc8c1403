#include "oracle/reduce/freeze.h"

#include <algorithm>
#include <span>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/regions.h"
#include "graph/run/audit.h"
#include "graph/run/data.h"

namespace skew {
namespace {

TensorSpec leaf_like(const Tensor& tensor, bool differentiated) {
  return {.dtype = tensor.dtype(),
          .size = Expr::list(tensor.size()).operands,
          .stride = Expr::list(tensor.stride()).operands,
          .offset = tensor.offset(),
          .conj = tensor.is_conj(),
          .neg = tensor.is_neg(),
          .requires_grad = differentiated && !is_integral(tensor.dtype()),
          .data = data_of(tensor.storage(), tensor.dtype())};
}

// The values in each call after the first `count` nodes. Calls that do not get so far are dropped.
std::vector<Scope> run_until(Case& test, size_t count) {
  Case head = test;
  head.graph.nodes.resize(count);
  head.graph.outputs.clear();
  std::vector<Scope> scopes;
  test.calls.clear();
  for (const Call& call : head.calls) {
    const CallAudit audit = audit_call(head, call);
    if (!audit.error && !audit.undefined) {
      scopes.push_back(audit.audit.scope());
      test.calls.push_back(call);
    }
  }
  return scopes;
}

// The sources, and all that is computed from them.
NameSet names_from(const Case& test, bool (*is_source)(const Input&),
                   bool (*makes_source)(const Node&)) {
  NameSet names;
  for (const Input& input : test.inputs) {
    if (is_source(input)) {
      names.insert(input.name);
    }
  }
  for (const Node& node : test.graph.nodes) {
    if (makes_source(node) || std::ranges::any_of(operand_names(node), [&](const auto& name) {
          return names.contains(name);
        })) {
      names.insert(node.results.begin(), node.results.end());
    }
  }
  return names;
}

void add_input(Case& test, const std::string& name, const std::vector<Scope>& scopes,
               std::optional<size_t> unbacked_axis, bool differentiated) {
  const auto spec_of = [&](const Tensor& tensor) { return leaf_like(tensor, differentiated); };
  const auto* first = scopes[0].at(name).get<Tensor>();
  if (first != nullptr) {
    test.inputs.push_back({.name = name, .spec = spec_of(*first)});
    if (unbacked_axis && *unbacked_axis < first->rank()) {
      test.inputs.back().dims.assign(*unbacked_axis, Dynamism::automatic);
      test.inputs.back().dims.push_back(Dynamism::unbacked);
    }
  }
  for (size_t i = 0; i < scopes.size(); ++i) {
    const Value& value = scopes[i].at(name);
    if (first == nullptr) {
      test.calls[i].symbols[name] = value;
    } else if (value.is<Tensor>() && spec_of(value.as<Tensor>()) != test.inputs.back().spec) {
      test.calls[i].inputs[name] = spec_of(value.as<Tensor>());
    }
  }
}

}  // namespace

void freeze(Case& test, size_t begin, size_t end, std::optional<size_t> unbacked_axis) {
  if (!is_balanced(std::span(test.graph.nodes).first(begin))) {
    return;
  }
  for (const size_t least = std::exchange(end, begin); end < least;) {
    end = position_after(test.graph.nodes, end);
  }
  const std::vector<Scope> scopes = run_until(test, end);
  const NameSet differentiated = names_from(
      test, [](const Input& input) { return input.spec.requires_grad; },
      [](const Node&) { return false; });
  std::vector<Node>& nodes = test.graph.nodes;
  NameSet used(test.graph.outputs.begin(), test.graph.outputs.end());
  for (const Node& node : std::span(nodes).subspan(end)) {
    for_each_use(node, [&](const std::string& name) { used.insert(name); });
  }
  for (const Node& node : std::span(nodes).subspan(begin, end - begin)) {
    for (const std::string& result : node.results) {
      if (used.contains(result) && !scopes.empty()) {
        add_input(test, result, scopes, unbacked_axis, differentiated.contains(result));
      }
    }
  }
  nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(begin),
              nodes.begin() + static_cast<std::ptrdiff_t>(end));
}

bool may_have_unbacked_size(const Case& test, size_t node) {
  const NameSet names = names_from(
      test, [](const Input& input) { return contains(input.dims, Dynamism::unbacked); },
      [](const Node& maker) { return maker.op->traits.data_dependent; });
  return std::ranges::any_of(test.graph.nodes[node].results,
                             [&](const std::string& name) { return names.contains(name); });
}

Case without_nodes(Case test, const std::function<bool(const Node&)>& chosen) {
  for (size_t i = test.graph.nodes.size(); i-- > 0;) {
    if (chosen(test.graph.nodes[i])) {
      Case frozen = test;
      freeze(frozen, i, i + 1);
      if (frozen.calls.size() == test.calls.size()) {
        test = std::move(frozen);
      }
    }
  }
  return test;
}

}  // namespace skew

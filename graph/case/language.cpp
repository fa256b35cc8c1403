#include "graph/case/language.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/options.h"

namespace skew {
namespace {

Language language_of(const Node& node) {
  const Operator& op = *node.op;
  if (is_marker(op.kind)) {
    return op.construct <= Construct::loop ? Language::control : Language::python;
  }
  return op.kind >= OperatorKind::raise || op.kind == OperatorKind::float8 ? Language::python
                                                                           : Language::flat;
}

}  // namespace

Language language_of(const Case& test) {
  Language language = surroundings_of(test).empty() ? Language::flat : Language::python;
  for (const Node& node : test.graph.nodes) {
    language = std::max(language, language_of(node));
  }
  return language;
}

bool is_straight(const Case& test) {
  const auto is_plain = [](const Node& node) { return node.op->kind < OperatorKind::begin; };
  const auto has_no_modes = [](const Call& call) { return call.modes == Modes(); };
  return test.homes.empty() && std::ranges::all_of(test.graph.nodes, is_plain) &&
         std::ranges::all_of(test.calls, has_no_modes);
}

std::vector<std::string> surroundings_of(const Case& test) {
  std::vector<std::string> words;
  const auto note = [&](bool present, std::string_view word) {
    if (present) {
      words.emplace_back(word);
    }
  };
  for (const auto& [name, home] : test.homes) {
    note(true, home_names[home]);
  }
  note(std::ranges::any_of(test.inputs, &Input::kept), "kept");
  note(test.options.contains(budget_option), "budget");
  note(test.options.contains(attention_option), "attention_backend");
  for (const Call& call : test.calls) {
    note(call.after != Interlude::none, interlude_names[call.after]);
    note(call.exported, "export");
    note(call.again, "again");
    note(call.modes.autocast != DType::float32, "autocast");
    note(call.modes.default_dtype != DType::float32, "default_dtype");
    note(call.training.optimizer != Optimizer::none, optimizer_names[call.training.optimizer]);
    note(call.training.accumulate > 1, "accumulate");
    note(call.training.rounds > 1, "rounds");
  }
  sort_unique(words);
  return words;
}

Case without_surroundings(Case test) {
  std::vector<Node>& nodes = test.graph.nodes;
  for (size_t i = nodes.size(); i-- > 0;) {
    if (nodes[i].op->kind == OperatorKind::assign) {
      const Node node = nodes[i];
      erase_at(nodes, i);
      for (const std::string& result : node.results) {
        replace_uses(test.graph, result, node.arguments[node.arguments[1].is_name() ? 1 : 0]);
      }
    }
  }
  test.homes.clear();
  test.options.erase(budget_option);
  test.options.erase(attention_option);
  for (Input& input : test.inputs) {
    input.kept = false;
  }
  for (Call& call : test.calls) {
    call = {call.symbols, call.inputs, call.grad, call.backward};
  }
  return test;
}

std::vector<std::string> assigned_variables(const Graph& graph) {
  std::vector<std::string> names;
  for (const Node& node : graph.nodes) {
    if (node.op->kind == OperatorKind::assign && !contains(names, node.arguments[0].name())) {
      names.push_back(node.arguments[0].name());
    }
  }
  return names;
}

}  // namespace skew

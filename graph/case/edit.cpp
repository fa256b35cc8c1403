#include "graph/case/edit.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew {

NameSet argument_names(const Case& test) {
  NameSet names;
  for (const auto& [name, value] : test.calls.front().symbols) {
    names.insert(name);
  }
  for (const Input& input : test.inputs) {
    names.insert(input.name);
  }
  return names;
}

NameSet defined_names(const Case& test) {
  NameSet names = argument_names(test);
  for (const Node& node : test.graph.nodes) {
    names.insert(node.results.begin(), node.results.end());
  }
  return names;
}

std::string fresh_name(std::string_view stem, NameSet& taken) {
  // Counting from the set's size keeps a long run of fresh names linear.
  for (size_t number = taken.size();; ++number) {
    if (std::string name = formatted("{}{}", stem, number); taken.insert(name).second) {
      return name;
    }
  }
}

void replace_uses(Graph& graph, const std::string& name, const Expr& replacement) {
  for (Node& node : graph.nodes) {
    for (Expr& argument : node.arguments) {
      walk(argument, [&](Expr& part) {
        if (part.is_name() && part.name() == name) {
          part = replacement;
        }
      });
    }
  }
  if (replacement.is_name()) {
    std::ranges::replace(graph.outputs, name, replacement.name());
  }
}

void rename_all(Case& test, const std::map<std::string, std::string>& new_names) {
  const auto rename = [&](std::string& name) {
    if (const auto found = new_names.find(name); found != new_names.end()) {
      name = found->second;
    }
  };
  const auto rename_in = [&](Expr& expr) {
    walk(expr, [&](Expr& part) {
      if (part.is_name()) {
        rename(std::get<std::string>(part.value.data));
      }
    });
  };
  const auto rename_keys = [&](auto& entries) {
    std::decay_t<decltype(entries)> renamed;
    for (auto& [key, value] : entries) {
      std::string name = key;
      rename(name);
      renamed.emplace(name, std::move(value));
    }
    entries = std::move(renamed);
  };
  for (Call& call : test.calls) {
    rename_keys(call.symbols);
    rename_keys(call.inputs);
  }
  for (Input& input : test.inputs) {
    rename(input.name);
  }
  rename_keys(test.homes);
  for_each_spec(test, [&](TensorSpec& spec) {
    rename(spec.alias);
    for_each_expr(spec, rename_in);
  });
  for (Node& node : test.graph.nodes) {
    std::ranges::for_each(node.results, rename);
    std::ranges::for_each(node.arguments, rename_in);
  }
  std::ranges::for_each(test.graph.outputs, rename);
}

void remove_dead_nodes(Graph& graph) {
  NameSet live(graph.outputs.begin(), graph.outputs.end());
  std::vector<Node> kept;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const auto is_live = [&](const std::string& name) { return live.contains(name); };
    if (node->op->results.empty() || node->op->mutates() || is_marker(node->op->kind) ||
        node->op->kind == OperatorKind::assign || std::ranges::any_of(node->results, is_live)) {
      for_each_use(*node, [&](const std::string& name) { live.insert(name); });
      kept.push_back(std::move(*node));
    }
  }
  std::ranges::reverse(kept);
  graph.nodes = std::move(kept);
}

void remove_unused_inputs(Case& test) {
  NameSet used(test.graph.outputs.begin(), test.graph.outputs.end());
  for (const Node& node : test.graph.nodes) {
    for_each_use(node, [&](const std::string& name) { used.insert(name); });
  }
  std::erase_if(test.homes, [&](const auto& entry) { return !used.contains(entry.first); });
  for (auto input = test.inputs.rbegin(); input != test.inputs.rend(); ++input) {
    for (const Call& call : test.calls) {
      if (used.contains(input->name)) {
        used.insert(call.spec_of(*input).alias);
      }
    }
  }
  const auto is_unused = [&](const auto& entry) { return !used.contains(entry.first); };
  std::erase_if(test.inputs, [&](const Input& input) { return !used.contains(input.name); });
  for (Call& call : test.calls) {
    std::erase_if(call.inputs, is_unused);
  }
  for_each_spec(test, [&](const TensorSpec& spec) {
    for_each_expr(spec, [&](const Expr& expr) {
      walk(expr, [&](const Expr& part) {
        if (part.is_name()) {
          used.insert(part.name());
        }
      });
    });
  });
  for (Call& call : test.calls) {
    std::erase_if(call.symbols, is_unused);
  }
}

}  // namespace skew

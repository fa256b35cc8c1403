#include "graph/print/dot.h"

#include <map>

#include "graph/support/algorithm.h"

namespace skew {

std::string to_dot(const Case& test) {
  std::string text =
      formatted("digraph case {{\n  label={};\n  node [fontname=monospace, shape=box];\n",
                in_quotes(test.title));
  std::map<std::string, size_t> producers;
  size_t count = 0;
  const auto add = [&](const std::string& label, std::string_view style,
                       const std::vector<std::string>& defined, std::vector<std::string> used) {
    text += formatted("  n{} [label={}{}];\n", count, in_quotes(label), style);
    sort_unique(used);
    for (const std::string& name : used) {
      text += formatted("  n{} -> n{};\n", producers.at(name), count);
    }
    for (const std::string& name : defined) {
      producers[name] = count;
    }
    ++count;
  };
  for (const Input& input : test.inputs) {
    add(formatted("{}: {}{}", input.name, dtype_names[input.spec.dtype],
                  to_text(Expr::list(input.spec.size))),
        ", shape=ellipse", {input.name}, {});
  }
  for (const std::string& name : scalar_arguments(test)) {
    add(name, ", shape=ellipse", {name}, {});
  }
  for (const Node& node : test.graph.nodes) {
    std::vector<std::string> used;
    for_each_use(node, [&](const std::string& name) { used.push_back(name); });
    add(to_text(node), "", node.results, used);
  }
  add("return " + join(test.graph.outputs, ", "), ", shape=ellipse, style=bold", {},
      test.graph.outputs);
  return text + "}\n";
}

}  // namespace skew

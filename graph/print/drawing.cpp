#include "graph/print/drawing.h"

#include <map>

#include "base/algorithm.h"
#include "graph/run/audit.h"

namespace skew {

std::vector<Box> boxes_of(const Case& test) {
  std::vector<Box> boxes;
  std::map<std::string, size_t> producers;
  const auto add = [&](Box box, const std::vector<std::string>& defined,
                       const std::vector<std::string>& used) {
    box.sources = mapped(used, [&](const std::string& name) { return producers.at(name); });
    sort_unique(box.sources);
    for (const std::string& name : defined) {
      producers[name] = boxes.size();
    }
    boxes.push_back(std::move(box));
  };
  for (const Input& input : test.inputs) {
    const TensorSpec& spec = input.spec;
    add({formatted("{}: {}{}{}", input.name, dtype_names[spec.dtype],
                   to_text(Expr::list(spec.size)),
                   spec.stride ? " stride " + to_text(Expr::list(*spec.stride)) : "")},
        {input.name}, {});
  }
  for (const std::string& name : scalar_arguments(test)) {
    add({name}, {name}, {});
  }
  for (size_t i = 0; i < test.graph.nodes.size(); ++i) {
    const Node& node = test.graph.nodes[i];
    std::vector<std::string> used;
    for_each_use(node, [&](const std::string& name) { used.push_back(name); });
    std::vector<std::string> defined = written_names(node);
    append(defined, node.results);
    add({to_text(node), i}, defined, used);
  }
  add({"return " + join(test.graph.outputs, ", ")}, {}, test.graph.outputs);
  return boxes;
}

}  // namespace skew

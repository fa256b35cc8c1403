#include "graph/case/case.h"

#include "base/algorithm.h"

namespace skew {

const TensorSpec& Call::spec_of(const Input& input) const {
  const auto found = inputs.find(input.name);
  return found == inputs.end() ? input.spec : found->second;
}

Content content_of(const Case& test, const std::string& name) {
  if (const auto input = std::ranges::find(test.inputs, name, &Input::name);
      input != test.inputs.end()) {
    return input->role == Role::parameter ? Content::parameter : Content::tensor;
  }
  const auto always = [&](bool (*holds)(const Value&)) {
    return std::ranges::all_of(test.calls,
                               [&](const Call& call) { return holds(call.symbols.at(name)); });
  };
  if (always([](const Value& value) { return value.is<bool>(); })) {
    return Content::flag;
  }
  const bool counts = always([](const Value& value) {
    return value.is<int64_t>() && value.as<int64_t>() >= 0 && value.as<int64_t>() <= longest_list;
  });
  return counts ? Content::count : Content::number;
}

std::vector<std::string> scalar_arguments(const Case& test) {
  std::vector<std::string> names;
  const auto note = [&](const std::string& name) {
    if (test.calls.front().symbols.contains(name)) {
      names.push_back(name);
    }
  };
  for (const Node& node : test.graph.nodes) {
    for_each_use(node, note);
  }
  std::ranges::for_each(test.graph.outputs, note);
  sort_unique(names);
  return names;
}

std::vector<std::string> operator_names(const Graph& graph) {
  std::vector<std::string> names;
  for (const Node& node : graph.nodes) {
    if (is_operator(node)) {
      names.push_back(node.op->name);
    }
  }
  return names;
}

}  // namespace skew

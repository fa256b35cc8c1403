#include "generator/features.h"

#include "graph/support/algorithm.h"

namespace skew {

std::vector<std::string> features_of(const Generated& generated) {
  std::vector<std::string> features;
  const auto note = [&](bool present, const char* feature) {
    if (present && !contains(features, feature)) {
      features.emplace_back(feature);
    }
  };
  for (const Node& node : generated.test.graph.nodes) {
    note(node.op->name == "scaled_dot_product_attention", "sdpa");
    note(node.op->name.starts_with("fft_"), "fft");
    note(node.op->name == "as_strided", "as_strided");
    note(node.op->traits.data_dependent, "unbacked");
    note(node.op->mutates(), "mutation");
    note(node.op->kind == OperatorKind::boundary, "pieces");
  }
  for (const Input& input : generated.test.inputs) {
    note(contains(input.dims, Dynamism::unbacked), "unbacked");
    note(!input.spec.alias.empty(), "aliased_inputs");
  }
  note(generated.real_data, "real_data");
  return features;
}

}  // namespace skew

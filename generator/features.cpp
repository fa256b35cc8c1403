#include "generator/features.h"

#include "base/algorithm.h"

namespace skew {

std::vector<std::string> features_of(const Case& test) {
  std::vector<std::string> features;
  const auto note = [&](bool present, const char* feature) {
    if (present) {
      features.emplace_back(feature);
    }
  };
  for (const Node& node : test.graph.nodes) {
    note(node.op->name == "scaled_dot_product_attention", "sdpa");
    note(node.op->name.starts_with("fft_"), "fft");
    note(node.op->name == "as_strided", "as_strided");
    note(node.op->mutates(), "mutation");
    note(node.op->kind == OperatorKind::boundary, "pieces");
    const Construct construct = node.op->construct;
    note(construct != Construct::none && construct <= Construct::function, "control");
    note((construct > Construct::function && construct <= Construct::forward_mode) ||
             node.op->kind == OperatorKind::hook,
         "training");
    note(construct == Construct::flex_attention, "flex_attention");
    note(node.op->kind == OperatorKind::float8, "float8");
  }
  for (const Input& input : test.inputs) {
    note(contains(input.dims, Dynamism::unbacked), "unbacked");

    note(input.role != Role::argument, "parameters");
  }
  for_each_spec(test, [&](const TensorSpec& spec) { note(!spec.alias.empty(), "aliased_inputs"); });
  for (const Call& call : test.calls) {
    note(!call.inputs.empty(), "changing_inputs");
    note(!call.grad, "no_grad");
    note(call.backward, "gradients");
    note(call.trains(), "training");
    note(call.after != Interlude::none || call.exported, "caches");
    note(call.again, "kept_results");
  }
  note(!test.homes.empty(), "state");
  note(!scalar_arguments(test).empty(), "scalar_arguments");
  note(!test.options.empty(), "options");
  return features;
}

}  // namespace skew

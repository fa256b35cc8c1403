#include "graph/run/differentiable.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "graph/run/audit.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/support/algorithm.h"
#include "graph/torch/autograd.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// Its backward kernel for channels-last data reads these as if they were contiguous.
bool has_strided_statistics(const Node& node, const Scope& scope) {
  const auto is_strided = [&](const char* parameter) {
    const Value value = evaluate(node.argument(parameter), scope);
    const auto* tensor = value.get<Tensor>();
    return tensor != nullptr && !same_significant_strides(tensor->size(), tensor->stride(),
                                                          contiguous_strides(tensor->size()));
  };
  return node.op->name == "batch_norm" &&
         std::ranges::any_of(std::array{"weight", "running_mean", "running_var"}, is_strided);
}

// Autograd keeps the gradient of a write in a tensor like the input, whose gaps it leaves unset.
bool reaches_beyond(const Tensor& target, const Tensor& input) {
  if (!target.requires_grad() || target.storage_id() != input.storage_id()) {
    return false;
  }
  std::unordered_set<int64_t> own;
  for_each_position(input, [&](int64_t position) { own.insert(position); });
  bool beyond = false;
  for_each_position(target, [&](int64_t position) { beyond = beyond || !own.contains(position); });
  return beyond;
}

// Why eager's gradient through a node that has just run comes from stray memory, if it does.
std::optional<std::string> backward_hazard(const Node& node, const Scope& scope,
                                           const std::vector<Tensor>& inputs) {
  if (has_strided_statistics(node, scope)) {
    return "the gradient of batch_norm with a strided weight or statistic";
  }
  for (const Tensor& target : tensors_in(values_named(written_names(node), scope))) {
    if (std::ranges::any_of(inputs,
                            [&](const Tensor& input) { return reaches_beyond(target, input); })) {
      return "the gradient of a write outside an input's elements";
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> objection_of_autograd(const Case& test, const Call& call) {
  const auto is_leaf = [&](const Input& input) { return call.spec_of(input).requires_grad; };
  if (!call.grad || std::ranges::none_of(test.inputs, is_leaf)) {
    return std::nullopt;
  }
  const GradMode with_grad(true);
  Scope scope = make_inputs(test, call);
  const std::vector<Tensor> inputs =
      tensors_in(values_named(mapped(test.inputs, &Input::name), scope));
  try {
    for (const Node& node : test.graph.nodes) {
      run_node(node, scope);
      if (auto hazard = call.backward ? backward_hazard(node, scope, inputs) : std::nullopt) {
        return hazard;
      }
    }
    if (call.backward) {
      gradients_of(values_named(test.graph.outputs, scope), inputs);
    }
  } catch (const ProgramError& error) {
    return formatted("autograd rejects it: {}", first_line(error.what()));
  }
  return std::nullopt;
}

}  // namespace skew

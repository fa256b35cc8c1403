#include "graph/run/differentiable.h"

#include <algorithm>
#include <unordered_set>

#include "base/algorithm.h"
#include "graph/run/audit.h"
#include "graph/run/eager.h"
#include "graph/run/eager_bugs.h"
#include "graph/run/inputs.h"
#include "graph/torch/autograd.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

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
std::optional<std::string> backward_hazard(const Node& node, const Values& arguments,
                                           const Scope& scope, const std::vector<Tensor>& inputs) {
  if (const EagerBug* bug = eager_bug_in(Spoils::gradient, *node.op, arguments)) {
    return bug->description;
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
      const Values arguments = evaluate_all(node.arguments, scope);
      bind_results(node, call_in_modes(node, arguments), scope);
      if (auto hazard =
              call.backward ? backward_hazard(node, arguments, scope, inputs) : std::nullopt) {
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

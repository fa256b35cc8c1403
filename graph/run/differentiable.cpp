#include "graph/run/differentiable.h"

#include <algorithm>

#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/support/algorithm.h"
#include "graph/torch/autograd.h"
#include "graph/torch/settings.h"

namespace skew {

std::optional<std::string> objection_of_autograd(const Case& test, const Call& call) {
  const auto is_leaf = [&](const Input& input) { return call.spec_of(input).requires_grad; };
  if (!call.grad || std::ranges::none_of(test.inputs, is_leaf)) {
    return std::nullopt;
  }
  const GradMode with_grad(true);
  const Scope inputs = make_inputs(test, call);
  try {
    const Values outputs = run_graph(test.graph, inputs);
    if (call.backward) {
      gradients_of(outputs, tensors_in(values_named(mapped(test.inputs, &Input::name), inputs)));
    }
  } catch (const ProgramError& error) {
    return formatted("autograd rejects it: {}", first_line(error.what()));
  }
  return std::nullopt;
}

}  // namespace skew

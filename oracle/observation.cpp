#include "oracle/observation.h"

#include <algorithm>

#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/support/algorithm.h"
#include "graph/support/limit_error.h"
#include "graph/torch/autograd.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

Snapshot snapshot_of_number(const Value& number) {
  Snapshot snapshot{.is_tensor = false, .dtype = DType::complex128};
  if (number.is_integral()) {
    snapshot.dtype = number.is<bool>() ? DType::boolean : DType::int64;
  } else if (number.is_real()) {
    snapshot.dtype = DType::float64;
  }
  if (number.is_number()) {
    snapshot.bytes.resize(element_bytes(snapshot.dtype));
    write_element(snapshot.dtype, snapshot.bytes.data(), number);
  }
  return snapshot;
}

Snapshot values_of(const Tensor& tensor) {
  return {.dtype = tensor.dtype(), .size = to_ints(tensor.size()), .bytes = tensor.packed()};
}

Observation observation_of(const Values& inputs, const Values& outputs) {
  std::vector<const void*> storages;
  const auto describe = [&](const Tensor& tensor, std::vector<std::byte> bytes) {
    const auto storage = std::ranges::find(storages, tensor.storage_id()) - storages.begin();
    storages.push_back(tensor.storage_id());
    return Snapshot{.dtype = tensor.dtype(),
                    .size = to_ints(tensor.size()),
                    .stride = to_ints(tensor.stride()),
                    .offset = tensor.offset(),
                    .requires_grad = tensor.requires_grad(),
                    .storage = tensor.numel() == 0 ? -1 : static_cast<int>(storage),
                    .bytes = std::move(bytes)};
  };
  Observation observation;
  for (const Tensor& input : tensors_in(inputs)) {
    observation.inputs.push_back(describe(input, {input.storage().begin(), input.storage().end()}));
  }
  for (const Value& output : outputs) {
    const auto* tensor = output.get<Tensor>();
    observation.outputs.push_back(tensor != nullptr ? describe(*tensor, tensor->packed())
                                                    : snapshot_of_number(output));
  }
  return observation;
}

}  // namespace

Observations observe(const Case& test, const Function& function, const Classifier& classify) {
  const std::vector<std::string> input_names = mapped(test.inputs, &Input::name);
  const bool random = std::ranges::any_of(test.graph.nodes,
                                          [](const Node& node) { return node.op->traits.random; });
  return mapped(test.calls, [&](const Call& call) {
    const GradMode mode(call.grad);
    const Scope inputs = make_inputs(test, call);
    if (random) {
      seed_libtorch(test.seed);
    }
    try {
      const Values outputs = function(inputs);
      const Values tensors = values_named(input_names, inputs);
      Observation observation = observation_of(tensors, outputs);
      if (call.backward) {
        observation.gradients = mapped(gradients_of(outputs, tensors_in(tensors)), values_of);
      }
      return observation;
    } catch (const LimitError& error) {
      return Observation{.failure =
                             Failure{.type = Failure::Class::refused, .message = error.what()}};
    } catch (const ProgramError& error) {
      return Observation{.failure = Failure{.message = error.what()}};
    } catch (const std::exception& error) {
      std::optional<Failure> failure = classify ? classify(error) : std::nullopt;
      if (!failure) {
        throw;
      }
      return Observation{.failure = std::move(failure)};
    }
  });
}

Observations observe_eager(const Case& test) {
  return observe(test, [&](const Scope& inputs) { return run_graph(test.graph, inputs); });
}

}  // namespace skew

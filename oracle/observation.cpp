#include "oracle/observation.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/language.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/run/unroll.h"
#include "graph/torch/allowed_precision.h"
#include "graph/torch/autograd.h"
#include "graph/torch/gpu.h"
#include "graph/torch/settings.h"
#include "graph/value/limit_error.h"
#include "graph/value/strides.h"
#include "oracle/gpu_failures.h"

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
    const Tensor host = storage_on_host(input);
    observation.inputs.push_back(describe(input, {host.storage().begin(), host.storage().end()}));
  }
  for (const Value& output : outputs) {
    const auto* tensor = output.get<Tensor>();
    observation.outputs.push_back(tensor != nullptr ? describe(*tensor, tensor->packed())
                                                    : snapshot_of_number(output));
  }
  return observation;
}

using CallFunction = std::function<Values(const Call&, const Scope&)>;

Observation observe_call(const Case& test, const Call& call, const CallFunction& function,
                         const Classifier& classify) {
  const GradMode mode(call.grad);
  try {
    const Scope inputs = make_inputs(test, call);
    if (std::ranges::any_of(test.graph.nodes,
                            [](const Node& node) { return node.op->traits.random; })) {
      seed_libtorch(test.seed);
    }
    const Values outputs = function(call, inputs);
    const Values tensors = values_named(mapped(test.inputs, &Input::name), inputs);
    Observation observation = observation_of(tensors, outputs);
    if (call.trains()) {
      const auto forward = [&] { return function(call, inputs); };
      observation.gradients = mapped(train(call.training, forward, tensors_in(tensors)), values_of);
    } else if (call.backward) {
      observation.gradients = mapped(gradients_of(outputs, tensors_in(tensors)), values_of);
    }
    return observation;
  } catch (const BadInput&) {
    throw;
  } catch (const LimitError& error) {
    return {.failure = Failure{.type = Failure::Class::refused, .message = error.what()}};
  } catch (const ProgramError& error) {
    return {.failure = Failure{.message = error.what()}};
  } catch (const std::exception& error) {
    std::optional<Failure> failure = classify ? classify(error) : std::nullopt;
    if (!failure) {
      throw;
    }
    return {.failure = std::move(failure)};
  }
}

Observations observe_calls(const Case& test, const CallFunction& function,
                           const Classifier& classify) {
  const OnDevice device(is_on_gpu(test));
  const AllowedPrecision precision(precision_of(test));
  return mapped(test.calls, [&](const Call& call) {
    Observation observation = observe_call(test, call, function, classify);
    if (is_on_gpu(test)) {
      account_for_gpu(observation, wait_for_gpu());
    }
    return observation;
  });
}

}  // namespace

Observations observe(const Case& test, const Function& function, const Classifier& classify) {
  return observe_calls(
      test, [&](const Call&, const Scope& inputs) { return function(inputs); }, classify);
}

Observations observe_eager(const Case& test) {
  const bool straight = is_straight(test);
  const auto run = [&](const Call& call, const Scope& inputs) {
    return straight ? run_graph(test.graph, inputs) : run_call(test, call, inputs);
  };
  return observe_calls(test, run, nullptr);
}

}  // namespace skew

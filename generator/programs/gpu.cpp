// What users turn on when they have a GPU.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/programs/edits.h"

namespace skew {
namespace {

// The call with other numbers in its floating inputs.
Call with_other_data(const Case& test, Call call, int64_t salt) {
  for (const Input& input : test.inputs) {
    TensorSpec spec = call.spec_of(input);
    if (input.role == Role::argument && spec.alias.empty() && is_floating(spec.dtype) &&
        uses_seed(spec.data.fill)) {
      spec.data.seed = salt++;
      call.inputs[input.name] = std::move(spec);
    }
  }
  return call;
}

// A CUDA graph is warmed up by one call, recorded by the second and replayed from the third on. A
// call of other sizes may come in between.
bool repeat_calls(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  const std::vector<Call> given = std::exchange(test.calls, {});
  const bool is_interrupted = given.size() > 1 && choices.percent(50);
  for (const size_t which :
       is_interrupted ? std::vector<size_t>{0, 0, 1, 0, 1, 1} : std::vector<size_t>(4)) {
    test.calls.push_back(with_other_data(test, given[which], choices.between(0, 999)));
  }
  for (Input& input : test.inputs) {
    input.kept = choices.percent(30);
  }
  return true;
}

// In float32 models, with their parameters left as they are.
bool train_in_autocast(Draft& draft) {
  for_each_spec(draft.test(), [](TensorSpec& spec) {
    spec.dtype = is_half(spec.dtype) ? DType::float32 : spec.dtype;
  });
  for (Call& call : draft.test().calls) {
    call.modes.autocast = DType::bfloat16;
  }
  return std::ranges::any_of(draft.test().calls, &Call::backward);
}

}  // namespace

void add_gpu_use(Draft& draft, const GeneratorOptions& options) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  // On a CPU it has no backward pass.
  const bool may_flex =
      options.is_for_gpu || std::ranges::none_of(test.inputs, [](const Input& input) {
        return input.spec.requires_grad;
      });
  for (size_t at = test.graph.nodes.size(); at-- > 0;) {
    if (may_flex && test.graph.nodes[at].op->name == "scaled_dot_product_attention" &&
        choices.percent(40) && draft.attempt([&] { return make_flexible(draft, at); })) {
      break;  // Each takes seconds to compile.
    }
  }
  if (choices.percent(50) && draft.attempt([&] { return train_in_autocast(draft); }, 1)) {
    draft.attempt([&] { return add_rounds(draft); }, 1);
  }
  const auto wants_repeats = [&](const OptionRange& option) {
    return option.occasion == OptionRange::Occasion::repeats && test.options.contains(option.name);
  };
  const bool is_optimised = test.calls[0].training.optimizer != Optimizer::none;
  if (std::ranges::any_of(options.options, wants_repeats) && !is_optimised) {
    draft.attempt([&] { return repeat_calls(draft); });
  }
  if (choices.percent(40)) {
    draft.attempt([&] { return test.calls[choices.below(test.calls.size())].again = true; }, 1);
  }
}

}  // namespace skew

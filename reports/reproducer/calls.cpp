#include "reports/reproducer/calls.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/draws.h"
#include "graph/print/python.h"

namespace skew {
namespace {

constexpr std::string_view result = "result";
constexpr size_t most_literal_weights = 32;

// As `weighted_roots` in python/skew/printed/case.py has them.
std::string weights_for(const Snapshot& output) {
  Values weights;
  for (size_t i = 0; i < output.count(); ++i) {
    weights.emplace_back((static_cast<double>(i % 7) - 2.5) / 2);
  }
  return python_tensor(weights, output.size, output.dtype);
}

bool has_odd_gradients(const Node& node) {
  const auto is_sparse = [](const Parameter& parameter) {
    return parameter.name.starts_with("sparse");
  };
  return node.op->name == "requires_grad_" || std::ranges::any_of(node.op->parameters, is_sparse);
}

bool changes_inputs(const Node& node) {
  return node.op->mutates() || node.op->traits.hidden_mutation;
}

}  // namespace

PrintedCall::PrintedCall(const Case& test, size_t call, bool returns_list, const Observation* eager)
    : test_(test),
      number_(call),
      call_(test.calls[call]),
      returns_list_(returns_list),
      eager_(eager),
      inputs_(python_inputs(test, call_)),
      with_backward_(call_.backward) {}

std::string PrintedCall::text_of(const Slot& slot) const {
  if (slot.part == Slot::Part::output) {
    return returns_list_ ? formatted("{}[{}]", result, slot.index) : std::string(result);
  }
  if (slot.is_input()) {
    return test_.inputs[slot.index].name;
  }
  const auto is_leaf = [&](const Input& input) { return call_.spec_of(input).requires_grad; };
  const std::span earlier = std::span(test_.inputs).first(slot.index);
  return formatted("grads[{}]", literal_backward() ? std::ranges::count_if(earlier, is_leaf)
                                                   : std::ssize(earlier));
}

void PrintedCall::show(std::vector<std::string> looks, bool with_backward) {
  looks_ = std::move(looks);
  with_backward_ = with_backward_ && with_backward;
}

std::string PrintedCall::name_for(std::string_view stem) const {
  std::string name =
      test_.calls.size() == 1 ? std::string(stem) : formatted("{}_{}", stem, number_ + 1);
  for (const NameSet taken = defined_names(test_); taken.contains(name);) {
    name += '_';
  }
  return name;
}

std::optional<std::string> PrintedCall::literal_backward() const {
  if (eager_ == nullptr || eager_->failure || call_.trains() || is_on_gpu(test_) ||
      std::ranges::any_of(test_.graph.nodes, has_odd_gradients)) {
    return std::nullopt;
  }
  std::vector<std::string> roots;
  std::vector<std::string> weights;
  for (size_t i = 0; i < eager_->outputs.size(); ++i) {
    if (const Snapshot& output = eager_->outputs[i]; output.requires_grad) {
      if (output.count() == 0 || output.count() > most_literal_weights) {
        return std::nullopt;
      }
      roots.push_back(text_of({Slot::Part::output, i}));
      weights.push_back(weights_for(output));
    }
  }
  std::vector<std::string> leaves;
  for (const Input& input : test_.inputs) {
    if (call_.spec_of(input).requires_grad) {
      leaves.push_back(input.name);
    }
  }
  if (roots.empty() || leaves.empty()) {
    return std::nullopt;
  }
  return formatted("torch.autograd.grad([{}], [{}], [{}], materialize_grads=True)",
                   join(roots, ", "), join(leaves, ", "), join(weights, ", "));
}

std::string PrintedCall::backward() const {
  return formatted("{}{}\n", looks_.empty() ? "" : "grads = ",
                   literal_backward().value_or(formatted(
                       "{}gradients({}, [{}])", call_.trains() ? "function." : "",
                       returns_list_ ? std::string(result) : formatted("[{}]", result),
                       join(test_.inputs, ", ", [](const Input& input) { return input.name; }))));
}

bool PrintedCall::needs_function() const {
  const auto looks_further = [](const std::string& look) {
    return !look.starts_with(result) && !look.starts_with(formatted("layout({}", result));
  };
  const auto may_be_confused = [](const Input& input) { return input.name.starts_with(result); };
  return with_backward_ || !call_.grad || may_draw(test_.graph) || is_on_gpu(test_) ||
         std::ranges::any_of(looks_, looks_further) ||
         std::ranges::any_of(test_.inputs, may_be_confused);
}

std::string PrintedCall::definitions(bool on_both_sides) {
  // Names at the top of a script serve both sides, so nothing may change what they hold.
  const bool may_name_inputs = test_.calls.size() == 1 && test_.homes.empty() &&
                               !inputs_.statements.starts_with("global ") &&
                               std::ranges::none_of(test_.inputs, &Input::kept) &&
                               std::ranges::none_of(test_.graph.nodes, changes_inputs);
  if (!needs_function() && may_name_inputs) {
    form_ = Form::after_inputs;
    return inputs_.statements;
  }
  if (!needs_function() && inputs_.in_place && !on_both_sides) {
    form_ = Form::in_place;
    return "";
  }
  const std::string call = formatted("function({})", join(inputs_.arguments, ", "));
  std::string body = inputs_.statements;
  body += may_draw(test_.graph) ? formatted("torch.manual_seed({})\n", test_.seed) : "";
  const std::string shown = join(looks_, ", ");
  if (call_.grad && !with_backward_ && !is_on_gpu(test_) && (shown.empty() || shown == result)) {
    body += formatted("{}{}\n", shown.empty() ? "" : "return ", call);
  } else {
    body += formatted("{}{} = {}\n{}{}{}", call_.grad ? "" : "with torch.no_grad():\n    ", result,
                      call, with_backward_ ? backward() : "",
                      is_on_gpu(test_) ? "torch.cuda.synchronize()\n" : "",
                      shown.empty() ? "" : formatted("return {}\n", shown));
  }
  return formatted("\n\ndef {}(function):\n{}\n\n", name_for("run"), indented(body, 1));
}

std::string PrintedCall::on(Callee side) const {
  const std::string callee =
      python_callee(test_, number_, side, side == Callee::eager ? "program" : "compiled");
  if (form_ == Form::function) {
    return formatted("{}({})", name_for("run"), callee);
  }
  return formatted("{}({})", callee,
                   join(form_ == Form::in_place ? inputs_.in_place.value_or(inputs_.arguments)
                                                : inputs_.arguments,
                        ", "));
}

std::string PrintedCall::look(size_t index, const std::string& variable) const {
  if (form_ == Form::function) {
    return looks_.size() == 1 ? variable : formatted("{}[{}]", variable, index);
  }
  std::string text = looks_[index];
  return text.replace(text.find(result), result.size(), variable);
}

}  // namespace skew

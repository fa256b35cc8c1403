#include "generator/autograd.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/run/differentiable.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

bool is_the_same_in_every_call(const Case& test, const Input& input) {
  bool same = std::ranges::none_of(
      test.calls, [&](const Call& call) { return call.inputs.contains(input.name); });
  for_each_expr(input.spec, [&](const Expr& expr) { same = same && expr.form == Form::literal; });
  return same;
}

void require_grad(Case& test, Input& input) {
  input.spec.requires_grad = true;
  for (Call& call : test.calls) {
    if (const auto variation = call.inputs.find(input.name); variation != call.inputs.end()) {
      variation->second.requires_grad = true;
    }
  }
}

// A case says that inputs share memory, and not whether autograd knows it. That matters once a
// write gives one of them a gradient.
bool gives_gradient_to_alias(const Case& test, const Call& call) {
  std::vector<std::string> sharing;
  for (const Input& input : test.inputs) {
    if (const std::string& owner = call.spec_of(input).alias; !owner.empty()) {
      append(sharing, std::vector{input.name, owner});
    }
  }
  if (sharing.empty() || !call.grad) {
    return false;
  }
  const GradMode with_grad(true);
  const Scope inputs = make_inputs(test, call);
  run_graph(test.graph, inputs);
  return std::ranges::any_of(sharing, [&](const std::string& name) {
    return inputs.at(name).as<Tensor>().requires_grad();
  });
}

}  // namespace

void draw_roles(Choices& choices, std::span<const std::string> untouched, Case& test) {
  for (Input& input : test.inputs) {
    if (contains(untouched, input.name) && input.dims.empty() &&
        is_the_same_in_every_call(test, input) && choices.percent(70)) {
      input.role = choices.pick({Role::parameter, Role::parameter, Role::constant});
    }
  }
}

void make_frozen_model(Choices& choices, std::span<const std::string> untouched, Case& test) {
  const auto is_activation = [&](const Input& input) {
    return std::ranges::any_of(test.graph.nodes, [&](const Node& node) {
      return !node.arguments.empty() && node.op->name != "addmm" &&
             node.arguments[0] == Expr::named(input.name);
    });
  };
  for (Call& call : test.calls) {
    call.grad = false;
  }
  for (Input& input : test.inputs) {
    if (contains(untouched, input.name) && is_the_same_in_every_call(test, input) &&
        choices.percent(is_activation(input) ? 10 : 95)) {
      input.role = Role::parameter;
      input.dims.clear();
    }
  }
}

void draw_grad_modes(Choices& choices, Case& test) {
  const bool mixed = choices.percent(25);
  for (Call& call : test.calls) {
    call.grad = mixed && choices.percent(50);
  }
}

void differentiate(Choices& choices, std::span<const std::string> untouched,
                   const std::function<void(const Case&)>& before_running, Case& test) {
  // In Python it is a custom operator, which has no derivative.
  if (contains(operator_names(test.graph), "user_kernel")) {
    return;
  }
  // Fewer inputs each time, in the hope of leaving out what autograd objects to.
  for (const int chance : {85, 50, 30}) {
    Case trial = test;
    for (Input& input : trial.inputs) {
      if (!is_integral(input.spec.dtype) && contains(untouched, input.name) &&
          choices.percent(chance)) {
        require_grad(trial, input);
      }
    }
    if (trial.inputs == test.inputs) {
      continue;
    }
    for (Call& call : trial.calls) {
      call.backward = call.grad;
    }
    if (before_running) {
      before_running(trial);
    }
    if (std::ranges::none_of(trial.calls, [&](const Call& call) {
          return objection_of_autograd(trial, call) || gives_gradient_to_alias(trial, call);
        })) {
      test = std::move(trial);
      return;
    }
  }
}

}  // namespace skew

// Written out, since the headers of torch::optim bring in every operator and double the time that
// this folder takes to compile.
#include "graph/torch/optimizers.h"

#include <cmath>

#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include "base/algorithm.h"

namespace skew {
namespace {

// Exact in float32, in which compiled code counts an optimizer's steps.
constexpr double learning_rate = 0.125;
constexpr double weight_decay = 0.125;
constexpr double mean_decay = 0.5;
constexpr double square_decay = 0.75;
// Large enough that a gradient of pure rounding error moves nothing.
constexpr double denominator_floor = 0.125;

struct Trainee {
  at::Tensor parameter;
  at::Tensor mean = at::zeros_like(parameter);
  at::Tensor square = at::zeros_like(parameter);

  // What is taken off the parameter, times the learning rate. `count` starts at 1.
  at::Tensor direction(Optimizer optimizer, int count) const {
    const at::Tensor decay = parameter.mul(weight_decay);
    const bool is_apart = optimizer == Optimizer::adamw;
    const at::Tensor gradient = is_apart ? parameter.grad() : parameter.grad().add(decay);
    const auto scaled = [](const at::Tensor& step, const at::Tensor& squares) {
      return step.div(squares.sqrt().add(denominator_floor));
    };
    if (optimizer == Optimizer::sgd) {
      return mean.mul_(mean_decay).add_(gradient);
    }
    if (optimizer == Optimizer::adagrad) {
      return scaled(gradient, square.add_(gradient.square()));
    }
    square.lerp_(gradient.square(), 1 - square_decay);
    if (optimizer == Optimizer::rmsprop) {
      return scaled(gradient, square);
    }
    mean.lerp_(gradient, 1 - mean_decay);
    const at::Tensor step = scaled(mean.div(1 - std::pow(mean_decay, count)),
                                   square.div(1 - std::pow(square_decay, count)));
    return is_apart ? step.add(decay) : step;
  }
};

}  // namespace

std::function<void()> optimizer_step(Optimizer optimizer, std::vector<at::Tensor> parameters) {
  parameters.resize(optimizer == Optimizer::none ? 0 : parameters.size());
  return [optimizer, count = 0, trainees = mapped(parameters, [](const at::Tensor& parameter) {
                                  return Trainee{parameter};
                                })]() mutable {
    const c10::NoGradGuard no_grad;
    ++count;
    for (const Trainee& trainee : trainees) {
      trainee.parameter.sub_(trainee.direction(optimizer, count), learning_rate);
    }
  };
}

}  // namespace skew

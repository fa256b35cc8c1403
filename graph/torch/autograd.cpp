#include "graph/torch/autograd.h"

#include <functional>

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/autograd.h>

#include "base/algorithm.h"
#include "graph/torch/aten.h"
#include "graph/torch/gpu_loss.h"
#include "graph/torch/optimizers.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

// Quarters from -5/4 to 7/4, none of them zero.
at::Tensor weights_for(const at::Tensor& output) {
  const at::Tensor steps = at::arange(output.numel(), output.options().dtype(at::kLong));
  return steps.remainder(7).sub(2.5).div(2).view(output.sizes()).to(output.scalar_type());
}

// An input that requires grad only through a write has become an intermediate. A compiled program
// is one node to autograd, so nothing can be differentiated by its intermediates.
bool is_variable(const at::Tensor& input) {
  return input.requires_grad() && input.is_leaf();
}

template <typename Test>
std::vector<at::Tensor> those_that(const std::vector<Tensor>& tensors, const Test& passes) {
  std::vector<at::Tensor> chosen;
  for (const Tensor& tensor : tensors) {
    if (passes(to_aten(tensor))) {
      chosen.push_back(to_aten(tensor));
    }
  }
  return chosen;
}

std::vector<at::Tensor> roots_among(const Values& outputs) {
  return those_that(tensors_in(outputs), std::mem_fn(&at::Tensor::requires_grad));
}

at::Tensor zeros_for(const Tensor& input) {
  return at::zeros(to_aten(input).sizes(), to_aten(input).options());
}

// While an error is being handled.
[[noreturn]] void rethrow_as_programs() try { throw; } catch (const ProgramError&) {
  throw;
} catch (const c10::OutOfMemoryError&) {
  throw LimitError(std::string(out_of_memory_text));
} catch (const c10::Error& error) {
  throw ProgramError(error.what_without_backtrace());
} catch (const std::runtime_error& error) {
  throw ProgramError(error.what());
}

}  // namespace

std::vector<Tensor> gradients_of(const Values& outputs, const std::vector<Tensor>& inputs) try {
  const std::vector<at::Tensor> roots = roots_among(outputs);
  const std::vector<at::Tensor> leaves = those_that(inputs, is_variable);
  std::vector<at::Tensor> found(leaves.size());
  if (!roots.empty() && !leaves.empty()) {
    found = torch::autograd::grad(roots, leaves, mapped(roots, weights_for), /*retain_graph=*/false,
                                  /*create_graph=*/false, /*allow_unused=*/true);
  }
  auto next = found.begin();
  return mapped(inputs, [&](const Tensor& input) {
    const at::Tensor gradient = is_variable(to_aten(input)) ? *next++ : at::Tensor();
    return from_aten(gradient.defined() ? gradient.to_dense() : zeros_for(input));
  });
} catch (const std::exception&) {
  rethrow_as_programs();
}

std::vector<Tensor> train(const Training& training, const std::function<Values()>& forward,
                          const std::vector<Tensor>& inputs) try {
  const std::vector<at::Tensor> leaves = those_that(inputs, is_variable);
  const std::function<void()> step = optimizer_step(training.optimizer, leaves);
  for (int64_t round = 0; round < training.rounds; ++round) {
    for (const at::Tensor& leaf : leaves) {
      leaf.mutable_grad() = at::zeros_like(leaf);
    }
    std::vector<std::vector<at::Tensor>> passes(training.accumulate);
    std::ranges::generate(passes, [&] { return roots_among(forward()); });
    for (const std::vector<at::Tensor>& roots : passes) {
      if (!roots.empty()) {
        torch::autograd::backward(roots, mapped(roots, weights_for));
      }
    }
    step();
  }
  return mapped(inputs, [&](const Tensor& input) {
    const at::Tensor tensor = to_aten(input);
    if (!is_variable(tensor)) {
      return from_aten(zeros_for(input));
    }
    return from_aten(training.optimizer == Optimizer::none ? tensor.grad() : tensor.detach());
  });
} catch (const std::exception&) {
  rethrow_as_programs();
}

}  // namespace skew

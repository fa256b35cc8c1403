#include "graph/torch/autograd.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

#include "graph/support/algorithm.h"
#include "graph/torch/aten.h"

namespace skew {
namespace {

// Quarters from -5/4 to 7/4, none of them zero.
at::Tensor weights_for(const at::Tensor& output) {
  const at::Tensor steps = at::arange(output.numel(), output.options().dtype(at::kLong));
  return steps.remainder(7).sub(2.5).div(2).view(output.sizes()).to(output.scalar_type());
}

std::vector<at::Tensor> requiring_grad(const std::vector<Tensor>& tensors) {
  std::vector<at::Tensor> chosen;
  for (const Tensor& tensor : tensors) {
    if (tensor.requires_grad()) {
      chosen.push_back(to_aten(tensor));
    }
  }
  return chosen;
}

}  // namespace

std::vector<Tensor> gradients_of(const Values& outputs, const std::vector<Tensor>& inputs) try {
  const std::vector<at::Tensor> roots = requiring_grad(tensors_in(outputs));
  const std::vector<at::Tensor> leaves = requiring_grad(inputs);
  std::vector<at::Tensor> found(leaves.size());
  if (!roots.empty() && !leaves.empty()) {
    found = torch::autograd::grad(roots, leaves, mapped(roots, weights_for), /*retain_graph=*/false,
                                  /*create_graph=*/false, /*allow_unused=*/true);
  }
  auto next = found.begin();
  return mapped(inputs, [&](const Tensor& input) {
    const at::Tensor gradient = input.requires_grad() ? *next++ : at::Tensor();
    return from_aten(gradient.defined()
                         ? gradient.to_dense()
                         : at::zeros(to_aten(input).sizes(), to_aten(input).options()));
  });
} catch (const c10::Error& error) {
  throw ProgramError(error.what_without_backtrace());
} catch (const std::runtime_error& error) {
  throw ProgramError(error.what());
}

}  // namespace skew

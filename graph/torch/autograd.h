// The backward pass of a call. python/skew/printed holds the same in Python.
#pragma once

#include <functional>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// Differentiates a fixed, uneven weighting of the outputs by each input. An input that needs no
// gradient, or on which no output depends, gets zeros. Throws a ProgramError if autograd raises.
std::vector<Tensor> gradients_of(const Values& outputs, const std::vector<Tensor>& inputs);

// Trains the inputs on that weighting of what `forward` gives. Returns them or, with no optimizer,
// the gradients that the last round has added up. It throws likewise.
std::vector<Tensor> train(const Training& training, const std::function<Values()>& forward,
                          const std::vector<Tensor>& inputs);

}  // namespace skew

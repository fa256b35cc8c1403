// The backward pass of a call. graph/print/python.cpp holds the same in Python.
#pragma once

#include <vector>

#include "graph/value/value.h"

namespace skew {

// Differentiates a fixed, uneven weighting of the outputs by each input. An input that needs no
// gradient, or on which no output depends, gets zeros. Throws a ProgramError if autograd raises.
std::vector<Tensor> gradients_of(const Values& outputs, const std::vector<Tensor>& inputs);

}  // namespace skew

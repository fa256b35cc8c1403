// Cuts a model into cases that are small enough to start others from.
#pragma once

#include <vector>

#include "graph/case/case.h"

namespace skew {

// Short rows of its nodes, each different, on made-up inputs with the ranks, dtypes and layouts
// that the model's have and much smaller sizes. It runs the model's last call on LibTorch.
std::vector<Case> pieces_of(const Case& model);

}  // namespace skew

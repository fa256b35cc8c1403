// The optimizers that a call can train with, set as python/skew/printed/steps.py sets them.
#pragma once

#include <functional>
#include <vector>

#include "graph/case/case.h"
#include "graph/torch/aten.h"

namespace skew {

// What takes one step of a new one.
std::function<void()> optimizer_step(Optimizer optimizer, std::vector<at::Tensor> parameters);

}  // namespace skew

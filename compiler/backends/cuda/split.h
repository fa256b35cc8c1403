// Plans the kernels of one launch.
//
// A kernel has one row for each result of its reductions. Where that would leave most of the GPU
// idle, or repeat a reduction in many rows, the reduction gets an earlier kernel of its own. A long
// one is also split: blocks fold shares of it, and its consumer folds their results.
#pragma once

#include <vector>

#include "compiler/backends/cuda/parts.h"
#include "compiler/settings.h"

namespace skew::compiler::cuda {

struct Plan {
  std::vector<std::vector<Part>> kernels;  // In order. Only the last can have several parts.
  Sizes scratch_bytes;                     // Of further buffers, numbered after the program's.
};

Plan plan_launch(const Program& program, const Launch& launch, const Settings& settings);

}  // namespace skew::compiler::cuda

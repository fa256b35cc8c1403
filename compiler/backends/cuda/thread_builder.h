// From formulas to the loop IR of one GPU thread.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "compiler/backends/cuda/parts.h"
#include "compiler/faults.h"

namespace skew::compiler::cuda {

struct ThreadKernel {
  Kernel kernel;
  Size blocks;
  int64_t threads = 0;
  // Its vectors are whole and aligned only in a call where each size is a multiple of its number.
  std::vector<std::pair<Size, int64_t>> multiples;
};

// Several parts make a combo kernel, which picks its part by block number. They must have equally
// many threads in a block.
ThreadKernel build_thread_kernel(std::span<const Part> parts, Hints hints, Faults faults);

}  // namespace skew::compiler::cuda

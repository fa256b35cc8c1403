// From formulas to the loop IR.
#pragma once

#include <span>

#include "compiler/faults.h"
#include "compiler/ir/program.h"

namespace skew::compiler {

// Several parts make a combo kernel: one loop over the blocks of them all, which picks its part by
// block number. A part's blocks are the steps of its outermost loop.
Kernel build_kernel(std::span<const Compute> parts, Faults faults);

}  // namespace skew::compiler

// Chooses launch shapes by the clock.
#pragma once

#include "compiler/backends/cuda/kernel_cache.h"
#include "compiler/backends/cuda/split.h"

namespace skew::compiler::cuda {

// Times each large kernel of the plan in several shapes, on inputs for these values of the symbols,
// and keeps the fastest. A small kernel takes as long as its launch whatever its shape, and the
// parts of a combo kernel share theirs; both are left alone.
void tune(Plan& plan, const Program& program, std::span<const int64_t> symbols, Faults faults,
          KernelCache& cache);

}  // namespace skew::compiler::cuda

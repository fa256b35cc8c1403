// The CUDA back end's front door. docs/cuda.md is its manual.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compiler/backends/backend.h"
#include "compiler/ir/program.h"
#include "compiler/settings.h"

namespace skew::compiler::cuda {

// By piece. All of a program's kernels are built in one call of NVRTC.
std::vector<std::unique_ptr<Code>> compile_for_gpu(const Program& program,
                                                   const Settings& settings);

}  // namespace skew::compiler::cuda

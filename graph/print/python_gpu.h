// What a printed case needs if its device is a GPU.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// Follows `import torch`. It sets TF32, and makes `user_kernel` launch a Triton kernel.
std::string python_gpu_preamble(const Case& test);

}  // namespace skew

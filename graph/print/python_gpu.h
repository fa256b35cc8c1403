// What a printed case needs if its device is a GPU.
#pragma once

#include <string>

namespace skew {

// Follows `import torch`. It makes `user_kernel` launch a Triton kernel.
std::string python_gpu_user_kernel();

}  // namespace skew

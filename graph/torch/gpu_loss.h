// How work on a GPU can fail, apart from raising an error of its own.
#pragma once

#include <string>
#include <string_view>

namespace skew {

inline constexpr std::string_view out_of_memory_text =
    "the call needs more than its share of the GPU's memory";

// An error that has cost the process its context.
struct GpuLoss {
  static constexpr int device_side_assertion = 710;  // cudaErrorAssert

  int code = 0;  // The CUDA runtime's.
  std::string message;
};

}  // namespace skew

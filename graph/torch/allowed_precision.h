// LibTorch's switches for coarser arithmetic.
#pragma once

#include "graph/case/precision.h"

namespace skew {

// Sets them for a scope, and then back to what a case has by default.
class AllowedPrecision {
 public:
  explicit AllowedPrecision(const Precision& precision);
  AllowedPrecision(const AllowedPrecision&) = delete;
  AllowedPrecision& operator=(const AllowedPrecision&) = delete;
  ~AllowedPrecision();
};

}  // namespace skew

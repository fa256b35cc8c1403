// What the steps that edit inputs share.
#pragma once

#include <type_traits>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// The inputs' specs in order, then the calls' variations of them.
template <typename AnyCase>
auto specs_of(AnyCase& test) {
  std::vector<std::conditional_t<std::is_const_v<AnyCase>, const TensorSpec*, TensorSpec*>> specs;
  for_each_spec(test, [&](auto& spec) { specs.push_back(&spec); });
  return specs;
}

// Spells out contiguous strides, so that they outlast a change of size.
inline void pin_strides(TensorSpec& spec) {
  if (!spec.stride) {
    Exprs stride(spec.size.size(), 1);
    for (size_t dim = stride.size(); dim-- > 1;) {
      stride[dim - 1] = stride[dim] * spec.size[dim];
    }
    spec.stride = std::move(stride);
  }
}

}  // namespace skew

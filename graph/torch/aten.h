// Conversions between skew's handles and ATen's types, for the few files that include ATen.
#pragma once

#include <ATen/core/Tensor.h>

#include "graph/value/tensor.h"

namespace skew {

at::Tensor to_aten(const Tensor& tensor);
at::ScalarType to_aten(DType dtype);

// These throw a LimitError for what skew cannot hold: other dtypes, sparse and nested tensors.
Tensor from_aten(at::Tensor tensor);
DType from_aten(at::ScalarType dtype);

}  // namespace skew

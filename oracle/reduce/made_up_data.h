// A recipe in the place of a large tensor's explicit values, which make every check of a case slow.
#pragma once

#include <functional>
#include <optional>

#include "graph/case/case.h"

namespace skew {

// Numbers in the same range, with about the same mean and spread. Nothing for a small tensor, or
// for numbers that no fill gives.
std::optional<Data> made_up_data(DType dtype, size_t count,
                                 const std::function<double(size_t)>& number_at, int64_t seed);

}  // namespace skew

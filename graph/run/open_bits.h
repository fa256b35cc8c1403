// What one dtype shows of a storage that was made or written as another.
#pragma once

#include "graph/run/audit.h"

namespace skew {

// Whether reading the storage as `dtype` shows what no compiler promises: the last bits of rounded
// values, a NaN's payload, or a bool that is neither 0 nor 1. The sign of a zero is left to the
// oracle's noise, which finds the very elements that depend on it.
bool shows_open_bits(const Audit::Storage& storage, DType dtype);

}  // namespace skew

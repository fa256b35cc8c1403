// Arithmetic on concrete sizes and strides, all counted in elements.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/value/tensor.h"

namespace skew {

// These two throw a ProgramError if the result does not fit 64 bits.
int64_t element_count(IntSpan size);
// One past the last storage element that a view touches; 0 for an empty view.
int64_t storage_end(IntSpan size, IntSpan stride, int64_t offset);

Ints contiguous_strides(IntSpan size);
// Strides without gaps. `order` lists the dimensions from outermost to innermost.
Ints dense_strides(IntSpan size, std::span<const size_t> order);
// The dimensions from largest stride to smallest.
std::vector<size_t> stride_order(IntSpan stride);

// Strides of size-1 dimensions and of empty tensors address nothing, and are not compared.
bool same_significant_strides(IntSpan size, IntSpan left, IntSpan right);

// Whether two elements of a view lie at one place in the storage.
bool overlaps_itself(IntSpan size, IntSpan stride);

// Calls visit(position) with the storage position of each element, in row-major order.
template <typename Visit>
void for_each_position(IntSpan size, IntSpan stride, int64_t offset, const Visit& visit) {
  if (size.empty()) {
    visit(offset);
  } else if (size.size() == 1) {
    for (int64_t i = 0; i < size[0]; ++i) {
      visit(offset + (i * stride[0]));
    }
  } else if (element_count(size) > 0) {
    for (int64_t i = 0; i < size[0]; ++i) {
      for_each_position(size.subspan(1), stride.subspan(1), offset + (i * stride[0]), visit);
    }
  }
}

template <typename Visit>
void for_each_position(const Tensor& tensor, const Visit& visit) {
  for_each_position(tensor.size(), tensor.stride(), tensor.offset(), visit);
}

// The values of a tensor in row-major order.
std::vector<std::complex<double>> numbers_of(const Tensor& tensor);
// Whether no element is infinite or NaN.
bool is_finite(const Tensor& tensor);

inline Ints to_ints(IntSpan numbers) {
  return {numbers.begin(), numbers.end()};
}

}  // namespace skew

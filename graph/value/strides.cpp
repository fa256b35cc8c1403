#include "graph/value/strides.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/algorithm.h"
#include "base/error.h"

namespace skew {
namespace {

int64_t multiply_add(int64_t left, int64_t right, int64_t addend) {
  int64_t result = 0;
  if (__builtin_mul_overflow(left, right, &result) ||
      __builtin_add_overflow(result, addend, &result)) {
    throw ProgramError("sizes and strides overflow 64 bits");
  }
  return result;
}

}  // namespace

int64_t element_count(IntSpan size) {
  int64_t count = 1;
  for (const int64_t length : size) {
    count = multiply_add(count, length, 0);
  }
  return count;
}

int64_t storage_end(IntSpan size, IntSpan stride, int64_t offset) {
  if (contains(size, 0)) {
    return 0;
  }
  int64_t end = multiply_add(offset, 1, 1);
  for (size_t dim = 0; dim < size.size(); ++dim) {
    end = multiply_add(size[dim] - 1, stride[dim], end);
  }
  return end;
}

Ints contiguous_strides(IntSpan size) {
  std::vector<size_t> order(size.size());
  std::iota(order.begin(), order.end(), 0);
  return dense_strides(size, order);
}

Ints dense_strides(IntSpan size, std::span<const size_t> order) {
  Ints stride(size.size());
  int64_t step = 1;
  for (auto dim = order.rbegin(); dim != order.rend(); ++dim) {
    stride[*dim] = step;
    step = multiply_add(step, std::max<int64_t>(size[*dim], 1), 0);
  }
  return stride;
}

std::vector<size_t> stride_order(IntSpan stride) {
  std::vector<size_t> order(stride.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](size_t a, size_t b) { return stride[a] > stride[b]; });
  return order;
}

bool same_significant_strides(IntSpan size, IntSpan left, IntSpan right) {
  if (contains(size, 0)) {
    return true;
  }
  for (size_t dim = 0; dim < size.size(); ++dim) {
    if (size[dim] > 1 && left[dim] != right[dim]) {
      return false;
    }
  }
  return true;
}

bool overlaps_itself(IntSpan size, IntSpan stride) {
  std::vector<bool> seen(storage_end(size, stride, 0));
  bool overlaps = false;
  for_each_position(size, stride, 0, [&](int64_t position) {
    overlaps = overlaps || seen[position];
    seen[position] = true;
  });
  return overlaps;
}

std::vector<std::complex<double>> numbers_of(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const size_t bytes = element_bytes(dtype);
  const std::vector<std::byte> packed = tensor.packed();
  std::vector<std::complex<double>> numbers(packed.size() / bytes);
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = read_number(dtype, &packed[i * bytes]);
  }
  return numbers;
}

bool is_finite(const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const int64_t bytes = element_bytes(dtype);
  const std::byte* storage = tensor.storage().data();
  bool finite = true;
  if (!is_integral(dtype)) {
    for_each_position(tensor, [&](int64_t position) {
      const std::complex<double> number = read_number(dtype, storage + (position * bytes));
      finite = finite && std::isfinite(number.real()) && std::isfinite(number.imag());
    });
  }
  return finite;
}

}  // namespace skew

// The numeric rule, element by element.
#pragma once

#include <cmath>
#include <complex>
#include <cstring>
#include <string>
#include <vector>

#include "oracle/oracle.h"

namespace skew {

using Number = std::complex<double>;

// PyTorch's own accuracy checks let compiled code be up to three times as far off as eager.
inline constexpr double allowed_error_ratio = 3;
// A difference counts as rounding up to this many times as far as noise has moved the element.
inline constexpr double reach_of_noise = 3;

// As std::abs, which is slow for a real number.
inline double magnitude(Number number) {
  return number.imag() == 0 ? std::abs(number.real()) : std::abs(number);
}

// As Snapshot::number, for the loops that go through all the gradients of a model.
inline Number number_in(const Snapshot& tensor, size_t index) {
  const auto load = [&](auto number) {
    std::memcpy(&number, &tensor.bytes[index * sizeof number], sizeof number);
    return Number(number);
  };
  if (tensor.dtype == DType::float32) {
    return load(0.0F);
  }
  return tensor.dtype == DType::float64 ? load(0.0) : tensor.number(index);
}

inline double part_distance(double left, double right) {
  if (const double gap = std::abs(left - right); !std::isnan(gap)) {
    return gap;
  }
  return left == right || (std::isnan(left) && std::isnan(right)) ? 0 : HUGE_VAL;
}

// Zero between two NaNs and between equal infinities; infinite if only one of the two is such.
inline double distance(Number left, Number right) {
  return magnitude(
      {part_distance(left.real(), right.real()), part_distance(left.imag(), right.imag())});
}

// torch.testing's default for the dtype, around `expected`.
double tolerance(DType dtype, Number expected);

// Among its finite elements.
double largest_magnitude(const Snapshot& tensor);

// The positions at which the two are unequal or, if not `exact`, further apart than the tolerance.
std::vector<size_t> unequal_elements(const Snapshot& eager, const Snapshot& compiled, bool exact);

// Drops the elements at which compiled is not clearly further from the float64 result than eager
// is. Returns whether, at one of them, compiled agrees with that result and eager does not.
bool excuse_by_reference(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise,
                         std::vector<size_t>& elements);

// The first few of `elements`, eager beside compiled and, if there is one, the float64 result. It
// gives the outcome its detail and contrasts.
void describe_elements(std::string_view title, const Snapshot& eager, const Snapshot& compiled,
                       const Snapshot* precise, const std::vector<size_t>& elements,
                       bool whole_storage, Outcome& outcome);

}  // namespace skew

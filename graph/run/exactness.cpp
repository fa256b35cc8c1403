#include "graph/run/exactness.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/algorithm.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

constexpr int widest = 53;

// The bits that a fixed-point format needs, before and after the point, for some numbers.
struct Width {
  int whole = 0;
  int fraction = 0;

  void admit(double number) {
    if (number == 0 || !std::isfinite(number)) {
      return;
    }
    int exponent = 0;
    const auto digits = static_cast<uint64_t>(std::abs(std::frexp(number, &exponent)) * 0x1p53);
    whole = std::max(whole, exponent);
    fraction = std::max(fraction, widest - std::countr_zero(digits) - exponent);
  }
  int total() const { return whole + fraction; }
};

// Stops counting above `enough`.
int width_of(const Value& value, int enough) {
  Width width;
  const auto admit = [&](std::complex<double> number) {
    width.admit(number.real());
    width.admit(number.imag());
  };
  if (const auto* tensor = value.get<Tensor>()) {
    const DType dtype = tensor->dtype();
    const int64_t bytes = element_bytes(dtype);
    const std::byte* storage = tensor->storage().data();
    for_each_position(*tensor, [&](int64_t position) {
      if (width.total() <= enough) {
        admit(read_number(dtype, storage + (position * bytes)));
      }
    });
  } else if (value.is_number()) {
    admit(value.to_complex());
  }
  return width.total();
}

}  // namespace

bool is_exact_call(const Operator& op, const Values& arguments, const Values& results,
                   const Precision& allowed) {
  if (op.traits.rounding == Rounding::never && !allowed.all) {
    return true;
  }
  std::vector<Tensor> tensors = tensors_in(arguments);
  append(tensors, tensors_in(results));
  const int most_bits = allowed.all ? significand_bits(*allowed.all) : widest;
  if (op.traits.rounding == Rounding::never) {
    return std::ranges::all_of(tensors, [&](const Tensor& tensor) {
      return is_integral(tensor.dtype()) || width_of(tensor, most_bits) <= most_bits;
    });
  }
  const auto is_fraction = [](const Value& value) {
    return value.is_number() && !value.is_integral();
  };
  // A float that meets only integer tensors is compared in float32.
  int precision = std::ranges::any_of(arguments, is_fraction) ? 24 : widest + 1;
  int64_t terms = 1;
  for (const Tensor& tensor : tensors) {
    if (!is_integral(tensor.dtype())) {
      precision = std::min({precision, most_bits, significand_bits(tensor.dtype())});
    }
    terms = std::max(terms, tensor.numel());
  }
  if (precision > widest) {
    return true;
  }
  // Rounding to decimals divides by a power of ten, or multiplies by its inverse.
  if (op.traits.rounding == Rounding::always || op.position_of("decimals")) {
    return false;
  }
  const auto may_be_cut = [&](const Tensor& operand) {
    const std::optional<DType> coarse = coarse_dtype(allowed, op, operand.dtype());
    return coarse && width_of(operand, precision) > significand_bits(*coarse);
  };
  if (std::ranges::any_of(tensors_in(arguments), may_be_cut)) {
    return false;
  }
  // A bound on every partial result: the product of all operands, added up `terms` times.
  int needed = op.traits.accumulates ? std::bit_width(static_cast<uint64_t>(terms)) : 1;
  for (size_t i = op.traits.ignores_first ? 1 : 0; i < arguments.size() && needed <= precision;
       ++i) {
    const BaseType type = op.parameters[i].type.base;
    if (type == BaseType::tensor || type == BaseType::scalar) {
      needed += width_of(arguments[i], precision);
    }
  }
  for (size_t i = 0; i < results.size() && needed <= precision; ++i) {
    needed = std::max(needed, width_of(results[i], precision));
  }
  return needed <= precision;
}

}  // namespace skew

#include "compiler/lowering/promotion.h"

#include <algorithm>
#include <array>
#include <optional>

#include "compiler/errors.h"

namespace skew::compiler {
namespace {

int category(DType dtype) {
  if (is_integral(dtype)) {
    return dtype == DType::boolean ? 0 : 1;
  }
  return is_complex(dtype) ? 3 : 2;
}

DType dtype_of_number(const Symbolic& number) {
  if (number.get<Size>() != nullptr) {
    return DType::int64;
  }
  const auto* value = number.get<Value>();
  if (value == nullptr || !value->is_number()) {
    throw Unsupported("an operand is neither a tensor nor a number");
  }
  if (value->is<bool>()) {
    return DType::boolean;
  }
  return value->is<double>() ? DType::float32 : DType::complex64;
}

DType outranked(DType strong, DType weak) {
  if (category(weak) <= category(strong)) {
    return strong;
  }
  if (is_half(strong)) {
    throw Unsupported("complex numbers of half precision");
  }
  return is_floating(strong) ? complex_dtype(strong) : weak;
}

}  // namespace

DType promoted(DType left, DType right) {
  const auto [low, high] = std::minmax(left, right);
  if (low == DType::uint8 && high == DType::int8) {
    return DType::int16;
  }
  if (low == DType::float16 && high == DType::bfloat16) {
    return DType::float32;
  }
  return low == DType::float64 && high == DType::complex64 ? DType::complex128 : high;
}

bool can_cast(DType from, DType to) {
  return category(from) <= category(to);
}

DType common_dtype(std::span<const Symbolic> operands, Faults faults) {
  std::array<std::optional<DType>, 3> tiers;  // Numbers, 0-d tensors, other tensors.
  for (const Symbolic& operand : operands) {
    const auto* view = operand.get<View>();
    const DType dtype = view != nullptr ? view->dtype : dtype_of_number(operand);
    const bool strong = view != nullptr && (view->rank() > 0 || faults[Fault::wrong_promotion]);
    std::optional<DType>& tier = tiers[view == nullptr ? 0 : (strong ? 2 : 1)];
    tier = promoted(tier.value_or(dtype), dtype);
  }
  std::optional<DType> common;
  for (const std::optional<DType>& tier : tiers) {
    if (tier) {
      common = outranked(*tier, common.value_or(*tier));
    }
  }
  return common.value_or(DType::float32);
}

}  // namespace skew::compiler

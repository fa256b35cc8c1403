// Questions about the real arguments of one operator call.
#pragma once

#include <string_view>
#include <vector>

#include "base/algorithm.h"
#include "graph/ops/operator.h"
#include "graph/value/strides.h"

namespace skew {

// None if the operator has no such parameter.
inline Value argument(const Operator& op, const Values& arguments, std::string_view name) {
  const std::optional<size_t> position = op.position_of(name);
  return position ? arguments[*position] : Value();
}

inline std::vector<double> reals_of(const Value& value) {
  if (value.is<Tensor>()) {
    return mapped(numbers_of(value.as<Tensor>()), [](auto number) { return number.real(); });
  }
  return value.is_number() ? std::vector<double>{value.to_complex().real()} : std::vector<double>();
}

inline bool holds_non_finite(const Value& value) {
  return value.is<Tensor>() && !is_finite(value.as<Tensor>());
}

}  // namespace skew

// A statement about sizes, as one size's relation to zero.
#pragma once

#include <cstdint>

#include "compiler/sizes/size.h"

namespace skew::compiler {

struct Condition {
  enum class Is : uint8_t { zero, nonzero, nonnegative };
  Size size;
  Is relation = Is::zero;
  Size right = 0;  // Of `left == right` as it was written, where `size` is left - right.

  bool holds_at(int64_t value) const {
    return relation == Is::nonnegative ? value >= 0 : (value == 0) == (relation == Is::zero);
  }

  Condition operator!() const {
    if (relation == Is::nonnegative) {
      return {-size - 1, relation};
    }
    return {size, relation == Is::zero ? Is::nonzero : Is::zero, right};
  }

  bool operator<(const Condition& other) const {
    return relation != other.relation ? relation < other.relation
                                      : std::is_lt(structural_order(size, other.size));
  }
};

inline Condition equal(const Size& left, const Size& right) {
  return {left - right, Condition::Is::zero, right};
}
inline Condition at_most(const Size& left, const Size& right) {
  return {right - left, Condition::Is::nonnegative};
}
inline Condition less(const Size& left, const Size& right) {
  return at_most(left + 1, right);
}

}  // namespace skew::compiler

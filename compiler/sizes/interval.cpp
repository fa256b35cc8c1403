#include "compiler/sizes/interval.h"

#include <algorithm>
#include <cstdlib>

#include "graph/case/evaluate.h"

namespace skew::compiler {
namespace {

constexpr int64_t unbounded = Interval::unbounded;

bool is_bound(int64_t end) {
  return end > -unbounded && end < unbounded;
}

int64_t saturated_product(int64_t left, int64_t right) {
  int64_t result = 0;
  if (__builtin_mul_overflow(left, right, &result) || !is_bound(result)) {
    return (left < 0) == (right < 0) ? unbounded : -unbounded;
  }
  return result;
}

// `open` is the answer that says nothing, which is always safe.
int64_t plus(int64_t left, int64_t right, int64_t open) {
  int64_t sum = 0;
  const bool known =
      is_bound(left) && is_bound(right) && !__builtin_add_overflow(left, right, &sum);
  return known && is_bound(sum) ? sum : open;
}

Interval operator*(Interval left, Interval right) {
  const auto [lowest, highest] = std::minmax({saturated_product(left.lowest, right.lowest),
                                              saturated_product(left.lowest, right.highest),
                                              saturated_product(left.highest, right.lowest),
                                              saturated_product(left.highest, right.highest)});
  return {lowest, highest};
}

Interval bounds_of(const Atom& atom, std::span<const Interval> symbols) {
  if (!atom.quotient) {
    return symbols[atom.symbol];
  }
  const Interval dividend = bounds_of((*atom.quotient)[0], symbols);
  const Interval divisor = bounds_of((*atom.quotient)[1], symbols);
  if (divisor.lowest <= 0) {
    return {};
  }
  const auto divided = [&](int64_t end, bool towards_zero) {
    return is_bound(end) ? floor_quotient(end, towards_zero ? divisor.highest : divisor.lowest)
                         : end;
  };
  return {divided(dividend.lowest, dividend.lowest >= 0),
          divided(dividend.highest, dividend.highest < 0)};
}

}  // namespace

Interval bounds_of(const Size& size, std::span<const Interval> symbols) {
  Interval sum{size.constant(), size.constant()};
  for (const Term& term : size.terms()) {
    Interval part{term.coefficient, term.coefficient};
    for (const Atom& atom : term.factors) {
      part = part * bounds_of(atom, symbols);
    }
    sum = {plus(sum.lowest, part.lowest, -unbounded), plus(sum.highest, part.highest, unbounded)};
  }
  return sum;
}

}  // namespace skew::compiler

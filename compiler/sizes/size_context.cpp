#include "compiler/sizes/size_context.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "compiler/errors.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {

using Is = Condition::Is;

SizeContext::SizeContext(std::vector<std::optional<int64_t>> observed)
    : observed_(std::move(observed)) {}

Symbol SizeContext::new_symbol(Kind kind, int64_t hint, Interval range) {
  kinds_.push_back(kind);
  hints_.push_back(hint);
  ranges_.push_back(range);
  replacements_.emplace_back();
  return static_cast<Symbol>(kinds_.size() - 1);
}

Symbol SizeContext::new_backed(int64_t value, Interval range) {
  return new_symbol(Kind::backed, value, range);
}

Symbol SizeContext::new_unbacked(Interval range) {
  // Different for each symbol, so that no two are taken for equal by accident.
  const int64_t unremarkable =
      std::clamp(8191 + (2 * std::ssize(unbacked_)), range.lowest, range.highest);
  const size_t ordinal = unbacked_.size();
  const int64_t hint =
      ordinal < observed_.size() ? observed_[ordinal].value_or(unremarkable) : unremarkable;
  return unbacked_.emplace_back(new_symbol(Kind::unbacked, hint, range));
}

Symbol SizeContext::new_axis() {
  return new_symbol(Kind::axis, 0, {.lowest = 0});
}

Size SizeContext::simplified(const Size& size) const {
  if (size.is_constant()) {
    return size;
  }
  return substitute(size, [&](Symbol symbol) {
    const std::optional<Size>& replacement = replacements_[symbol];
    return replacement ? &*replacement : nullptr;
  });
}

int64_t SizeContext::hint(const Size& size) const {
  if (const std::optional<int64_t> value = evaluate(simplified(size), hints_)) {
    return *value;
  }
  throw Unsupported("a size's hint overflows or divides by zero");
}

bool SizeContext::is_unbacked(const Size& size) const {
  return any_symbol(size, [&](Symbol symbol) { return is_unbacked(symbol); });
}

// `a == b` and `b == a` get one form. It is for looking up: `right` no longer goes with it.
Condition SizeContext::normalised(const Condition& condition) const {
  Condition normal{simplified(condition.size), condition.relation};
  if (normal.relation != Is::nonnegative && !normal.size.is_constant() &&
      normal.size.terms()[0].coefficient < 0) {
    normal.size = -normal.size;
  }
  return normal;
}

std::optional<bool> SizeContext::implied(const Condition& normal) const {
  const Interval bounds = bounds_of(normal.size, ranges_);
  if (bounds.highest < 0 || bounds.lowest > 0 || (bounds.lowest == 0 && bounds.highest == 0) ||
      (bounds.lowest == 0 && normal.relation == Is::nonnegative)) {
    return normal.holds_at(bounds.lowest);
  }
  if (facts_.contains(normal)) {
    return true;
  }
  return facts_.contains(!normal) ? std::optional(false) : std::nullopt;
}

std::optional<bool> SizeContext::known(const Condition& condition) const {
  return implied(normalised(condition));
}

Condition SizeContext::simplified(const Condition& condition) const {
  return {simplified(condition.size), condition.relation, simplified(condition.right)};
}

bool SizeContext::answer(const Condition& condition, bool on_entry) {
  if (condition.size.is_constant()) {
    return condition.holds_at(condition.size.constant());
  }
  const Condition normal = normalised(condition);
  if (const std::optional<bool> settled = implied(normal)) {
    return *settled;
  }
  const bool holds = normal.holds_at(hint(normal.size));
  const Condition assumed = holds ? normal : !normal;
  if (!is_unbacked(assumed.size)) {
    guards_.push_back(assumed);
  } else if (on_entry) {
    throw std::logic_error("a guard would depend on a size that only the data decides");
  } else {
    assertions_.push_back({simplified(holds ? condition : !condition)});
  }
  learn(assumed);
  return holds;
}

int64_t SizeContext::specialise(const Size& size) {
  const int64_t value = hint(size);
  if (!eq(size, value)) {
    throw Unsupported("a size's hint contradicts a check");
  }
  return value;
}

void SizeContext::require(const Condition& condition, std::string_view error) {
  const Condition normal = normalised(condition);
  if (is_unbacked(normal.size) && !implied(normal).has_value()) {
    assertions_.push_back({simplified(condition), std::string(error)});
    learn(normal);
  } else if (!decide(normal)) {
    throw Unsupported(std::string(error));
  }
}

void SizeContext::learn(const Condition& normal) {
  facts_.insert(normal);
  if (normal.relation == Is::zero) {
    eliminate_symbol(normal.size);
  } else {
    narrow_range(normal);
  }
}

void SizeContext::narrow_range(const Condition& normal) {
  const std::span<const Term> terms = normal.size.terms();
  if (terms.size() != 1 || terms[0].factors.size() != 1 || terms[0].factors[0].quotient) {
    return;
  }
  const Symbol symbol = terms[0].factors[0].symbol;
  const int64_t slope = terms[0].coefficient;
  const int64_t constant = normal.size.constant();
  Interval& range = ranges_[symbol];
  if (normal.relation == Is::nonzero) {
    range.lowest += slope == 1 && range.lowest == -constant ? 1 : 0;
    range.highest -= slope == 1 && range.highest == -constant ? 1 : 0;
  } else if (slope > 0) {
    range.lowest = std::max(range.lowest, -floor_quotient(constant, slope));
  } else {
    range.highest = std::min(range.highest, floor_quotient(constant, -slope));
  }
  // A backed symbol's hint is its real value, whatever a check that is yet to fail says.
  if (kinds_[symbol] == Kind::unbacked && range.lowest <= range.highest) {
    hints_[symbol] = std::clamp(hints_[symbol], range.lowest, range.highest);
  }
}

// Solves `zero == 0` for its newest symbol that stands alone. A backed symbol never comes to depend
// on an unbacked one, or questions about it could no longer be guarded on entry.
void SizeContext::eliminate_symbol(const Size& zero) {
  const Kind wanted = is_unbacked(zero) ? Kind::unbacked : Kind::backed;
  Symbol chosen = -1;
  int64_t sign = 0;
  for (const Term& term : zero.terms()) {
    const Symbol symbol = term.factors[0].symbol;
    if (symbol > chosen && kinds_[symbol] == wanted && std::abs(term.coefficient) == 1 &&
        linear_coefficient(zero, symbol) == term.coefficient) {
      chosen = symbol;
      sign = term.coefficient;
    }
  }
  if (chosen < 0) {
    return;
  }
  const Size value = Size::of(chosen) - (zero * sign);
  replacements_[chosen] = value;
  for (std::optional<Size>& replacement : replacements_) {
    if (replacement) {
      replacement = simplified(*replacement);
    }
  }
  if (const int64_t lowest = ranges_[chosen].lowest; lowest > -Interval::unbounded) {
    learn(at_most(lowest, value));
  }
}

std::vector<Assertion> SizeContext::take_assertions() {
  return std::exchange(assertions_, {});
}

std::string SizeContext::name_of(Symbol symbol) const {
  return formatted("{}{}", "sui"[static_cast<size_t>(kinds_[symbol])], symbol);
}

}  // namespace skew::compiler

#include "compiler/sizes/size.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "base/algorithm.h"
#include "compiler/errors.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {
namespace {

// The lowest integer is kept out, so that every coefficient can be negated.
int64_t checked(bool overflowed, const int64_t& result) {
  if (overflowed || result == std::numeric_limits<int64_t>::min()) {
    throw Unsupported("a size overflows 64 bits");
  }
  return result;
}

int64_t plus(int64_t left, int64_t right) {
  int64_t sum = 0;
  return checked(__builtin_add_overflow(left, right, &sum), sum);
}

int64_t times(int64_t left, int64_t right) {
  int64_t result = 0;
  return checked(__builtin_mul_overflow(left, right, &result), result);
}

// Graded, then lexicographic: multiplying by a term keeps this order, so long division ends.
bool comes_first(const Term& left, const Term& right) {
  return left.factors.size() != right.factors.size() ? left.factors.size() > right.factors.size()
                                                     : left.factors < right.factors;
}

// The part of `term` that is a whole multiple of `divisor`, divided by it.
Size whole_multiple(const Term& term, const Term& divisor) {
  const int64_t coefficient = term.coefficient / divisor.coefficient;
  if (coefficient == 0 || !std::includes(term.factors.begin(), term.factors.end(),
                                         divisor.factors.begin(), divisor.factors.end())) {
    return 0;
  }
  Term rest{.coefficient = coefficient};
  std::set_difference(term.factors.begin(), term.factors.end(), divisor.factors.begin(),
                      divisor.factors.end(), std::back_inserter(rest.factors));
  return rest.factors.empty() ? Size(coefficient) : Size({std::move(rest)}, 0);
}

std::optional<int64_t> evaluate(const Atom& atom, std::span<const int64_t> values) {
  if (!atom.quotient) {
    return values[atom.symbol];
  }
  const std::optional<int64_t> dividend = evaluate((*atom.quotient)[0], values);
  const std::optional<int64_t> divisor = evaluate((*atom.quotient)[1], values);
  if (!dividend || !divisor || *divisor == 0 || *dividend == std::numeric_limits<int64_t>::min()) {
    return std::nullopt;
  }
  return floor_quotient(*dividend, *divisor);
}

}  // namespace

std::strong_ordering Atom::operator<=>(const Atom& other) const {
  if (symbol != other.symbol || quotient == other.quotient) {
    return symbol <=> other.symbol;
  }
  const std::strong_ordering dividends = structural_order((*quotient)[0], (*other.quotient)[0]);
  return std::is_neq(dividends) ? dividends
                                : structural_order((*quotient)[1], (*other.quotient)[1]);
}

Size::Size(std::vector<Term> terms, int64_t constant) : constant_(constant) {
  std::sort(terms.begin(), terms.end(), comes_first);
  for (size_t i = 1; i < terms.size(); ++i) {
    if (terms[i].factors == terms[i - 1].factors) {
      terms[i].coefficient = plus(terms[i].coefficient, std::exchange(terms[i - 1].coefficient, 0));
    }
  }
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  if (!terms.empty()) {
    terms_ = std::make_shared<const std::vector<Term>>(std::move(terms));
  }
}

Size Size::of(Symbol symbol) {
  return {{Term{.factors = {Atom{.symbol = symbol}}}}, 0};
}

std::strong_ordering structural_order(const Size& left, const Size& right) {
  if (left.constant_ != right.constant_ || left.terms_ == right.terms_) {
    return left.constant_ <=> right.constant_;
  }
  return std::lexicographical_compare_three_way(left.terms().begin(), left.terms().end(),
                                                right.terms().begin(), right.terms().end());
}

Size operator+(const Size& left, const Size& right) {
  const int64_t constant = plus(left.constant_, right.constant_);
  if (left.is_constant() || right.is_constant()) {
    Size sum = left.is_constant() ? right : left;
    sum.constant_ = constant;
    return sum;
  }
  std::vector<Term> terms = *left.terms_;
  append(terms, right.terms());
  return {std::move(terms), constant};
}

Size operator-(const Size& size) {
  return size * -1;
}

Size operator-(const Size& left, const Size& right) {
  return left == right ? 0 : left + -right;
}

Size operator*(const Size& left, const Size& right) {
  const int64_t constant = times(left.constant(), right.constant());
  if (left.is_constant() && right.is_constant()) {
    return constant;
  }
  if (left == 1 || right == 1) {
    return left == 1 ? right : left;
  }
  // Products of sums grow exponentially; no real size comes near this.
  constexpr size_t most_terms = 256;
  if (left.terms().size() * right.terms().size() > most_terms) {
    throw Unsupported("a size has too many terms");
  }
  std::vector<Term> terms;
  const auto add_scaled = [&](const Size& size, int64_t factor) {
    for (const Term& term : factor == 0 ? std::span<const Term>() : size.terms()) {
      terms.push_back({term.factors, times(term.coefficient, factor)});
    }
  };
  add_scaled(left, right.constant());
  add_scaled(right, left.constant());
  for (const Term& first : left.terms()) {
    for (const Term& second : right.terms()) {
      Term& term =
          terms.emplace_back(Term{.coefficient = times(first.coefficient, second.coefficient)});
      std::merge(first.factors.begin(), first.factors.end(), second.factors.begin(),
                 second.factors.end(), std::back_inserter(term.factors));
    }
  }
  return {std::move(terms), constant};
}

Size product(std::span<const Size> sizes) {
  Size result = 1;
  for (const Size& size : sizes) {
    result = result * size;
  }
  return result;
}

Division divide_terms(const Size& dividend, const Size& divisor) {
  if (divisor == 1) {
    return {dividend, 0};
  }
  const Term leading = divisor.is_constant() ? Term{{}, divisor.constant()} : divisor.terms()[0];
  Division division{0, dividend};
  for (size_t i = 0; i < division.remainder.terms().size();) {
    const Size part = whole_multiple(division.remainder.terms()[i], leading);
    if (part == 0) {
      ++i;
    } else {
      division = {division.quotient + part, division.remainder - (part * divisor)};
    }
  }
  if (divisor.is_constant()) {
    const Size part = floor_quotient(plus(division.remainder.constant(), 0), divisor.constant());
    division = {division.quotient + part, division.remainder - (part * divisor)};
  }
  return division;
}

Size floor_divide(const Size& dividend, const Size& divisor) {
  if (divisor == 0) {
    throw Unsupported("a size is divided by zero");
  }
  const auto [quotient, remainder] = divide_terms(dividend, divisor);
  if (remainder == 0 || (remainder.is_constant() && divisor.is_constant())) {
    return quotient;
  }
  const Atom atom{.quotient =
                      std::make_shared<const std::array<Size, 2>>(std::array{remainder, divisor})};
  return quotient + Size({Term{.factors = {atom}}}, 0);
}

Size modulo(const Size& dividend, const Size& divisor) {
  return dividend - (floor_divide(dividend, divisor) * divisor);
}

Size substitute(const Size& size, const Replacement& replacement) {
  if (!any_symbol(size, [&](Symbol symbol) { return replacement(symbol) != nullptr; })) {
    return size;
  }
  std::vector<Term> terms;
  int64_t constant = size.constant();
  for (const Term& term : size.terms()) {
    Term kept{.coefficient = term.coefficient};
    Size replaced = 1;
    for (const Atom& atom : term.factors) {
      if (atom.quotient) {
        replaced = replaced * floor_divide(substitute((*atom.quotient)[0], replacement),
                                           substitute((*atom.quotient)[1], replacement));
      } else if (const Size* other = replacement(atom.symbol)) {
        replaced = replaced * *other;
      } else {
        kept.factors.push_back(atom);
      }
    }
    replaced = replaced * (kept.factors.empty() ? Size(kept.coefficient) : Size({kept}, 0));
    append(terms, replaced.terms());
    constant = plus(constant, replaced.constant());
  }
  return {std::move(terms), constant};
}

bool any_symbol(const Size& size, const std::function<bool(Symbol)>& predicate) {
  for (const Term& term : size.terms()) {
    for (const Atom& atom : term.factors) {
      if (atom.quotient ? any_symbol((*atom.quotient)[0], predicate) ||
                              any_symbol((*atom.quotient)[1], predicate)
                        : predicate(atom.symbol)) {
        return true;
      }
    }
  }
  return false;
}

bool mentions(const Size& size, Symbol symbol) {
  return any_symbol(size, [&](Symbol other) { return other == symbol; });
}

std::vector<Symbol> symbols_in(const Size& size) {
  std::vector<Symbol> symbols;
  any_symbol(size, [&](Symbol symbol) {
    symbols.push_back(symbol);
    return false;
  });
  sort_unique(symbols);
  return symbols;
}

std::optional<Symbol> bare_symbol(const Size& size) {
  const Symbol first = size.is_constant() ? -1 : size.terms()[0].factors[0].symbol;
  return first >= 0 && size == Size::of(first) ? std::optional(first) : std::nullopt;
}

std::optional<int64_t> linear_coefficient(const Size& size, Symbol symbol) {
  int64_t coefficient = 0;
  for (const Term& term : size.terms()) {
    if (term.factors.size() == 1 && term.factors[0].symbol == symbol) {
      coefficient = term.coefficient;
      continue;
    }
    for (const Atom& atom : term.factors) {
      if (atom.symbol == symbol || (atom.quotient && (mentions((*atom.quotient)[0], symbol) ||
                                                      mentions((*atom.quotient)[1], symbol)))) {
        return std::nullopt;
      }
    }
  }
  return coefficient;
}

std::optional<int64_t> evaluate(const Size& size, std::span<const int64_t> values) {
  int64_t sum = size.constant();
  for (const Term& term : size.terms()) {
    int64_t part = term.coefficient;
    for (const Atom& atom : term.factors) {
      const std::optional<int64_t> factor = evaluate(atom, values);
      if (!factor || __builtin_mul_overflow(part, *factor, &part)) {
        return std::nullopt;
      }
    }
    if (__builtin_add_overflow(sum, part, &sum)) {
      return std::nullopt;
    }
  }
  return sum;
}

std::string to_text(const Size& size, const std::function<std::string(Symbol)>& name_of) {
  const auto atom_text = [&](const Atom& atom) {
    return atom.quotient ? formatted("floor({}, {})", to_text((*atom.quotient)[0], name_of),
                                     to_text((*atom.quotient)[1], name_of))
                         : name_of(atom.symbol);
  };
  std::string text;
  const auto add = [&](int64_t coefficient, const std::string& factors) {
    if (!text.empty() || coefficient < 0) {
      text += text.empty() ? "-" : formatted(" {} ", coefficient < 0 ? '-' : '+');
    }
    const std::string digits = std::to_string(coefficient).substr(coefficient < 0 ? 1 : 0);
    text +=
        factors.empty() ? digits : formatted("{}{}", digits == "1" ? "" : digits + "*", factors);
  };
  for (const Term& term : size.terms()) {
    add(term.coefficient, join(term.factors, "*", atom_text));
  }
  if (size.constant() != 0 || text.empty()) {
    add(size.constant(), "");
  }
  return text;
}

}  // namespace skew::compiler

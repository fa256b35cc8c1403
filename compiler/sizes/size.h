// Symbolic integers: polynomials over symbols and floor quotients, kept in one canonical form, so
// that expressions which ordinary algebra makes equal compare equal. A constant allocates nothing.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skew::compiler {

using Symbol = int32_t;
class Size;

// A symbol, or the floor of a quotient that does not divide evenly.
struct Atom {
  Symbol symbol = -1;
  std::shared_ptr<const std::array<Size, 2>> quotient;

  std::strong_ordering operator<=>(const Atom& other) const;
  bool operator==(const Atom& other) const { return std::is_eq(*this <=> other); }
};

struct Term {
  std::vector<Atom> factors;  // Sorted, and never empty.
  int64_t coefficient = 1;

  std::strong_ordering operator<=>(const Term&) const = default;
};

// Arithmetic throws Unsupported if a coefficient leaves 64 bits.
class Size {
 public:
  Size(int64_t constant = 0) : constant_(constant) {}
  // The terms may come in any order, and repeat.
  Size(std::vector<Term> terms, int64_t constant);
  static Size of(Symbol symbol);

  bool is_constant() const { return terms_ == nullptr; }
  int64_t constant() const { return constant_; }
  // Highest degree first.
  std::span<const Term> terms() const { return terms_ ? *terms_ : std::span<const Term>(); }

  friend Size operator+(const Size& left, const Size& right);
  // A total order for containers. It says nothing of values: ask a SizeContext for that.
  friend std::strong_ordering structural_order(const Size& left, const Size& right);
  bool operator==(const Size& other) const { return std::is_eq(structural_order(*this, other)); }

 private:
  int64_t constant_ = 0;
  std::shared_ptr<const std::vector<Term>> terms_;
};

using Sizes = std::vector<Size>;

Size operator-(const Size& size);
Size operator-(const Size& left, const Size& right);
Size operator*(const Size& left, const Size& right);
Size product(std::span<const Size> sizes);

// dividend == quotient * divisor + remainder, with as much in the quotient as algebra can move
// there.
struct Division {
  Size quotient;
  Size remainder;
};
Division divide_terms(const Size& dividend, const Size& divisor);

// Python's `//` and `%`. The divisor must not be zero.
Size floor_divide(const Size& dividend, const Size& divisor);
Size modulo(const Size& dividend, const Size& divisor);

// Replaces each symbol for which `replacement` has a size.
using Replacement = std::function<const Size*(Symbol)>;
Size substitute(const Size& size, const Replacement& replacement);

bool any_symbol(const Size& size, const std::function<bool(Symbol)>& predicate);
bool mentions(const Size& size, Symbol symbol);
// Sorted, without repeats.
std::vector<Symbol> symbols_in(const Size& size);
std::optional<Symbol> bare_symbol(const Size& size);

// The constant c such that size == c * symbol + what does not mention it; nothing if there is none.
std::optional<int64_t> linear_coefficient(const Size& size, Symbol symbol);

// `values` is indexed by symbol. Nothing on overflow or division by zero.
std::optional<int64_t> evaluate(const Size& size, std::span<const int64_t> values);

std::string to_text(const Size& size, const std::function<std::string(Symbol)>& name_of);

}  // namespace skew::compiler

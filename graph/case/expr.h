// Expressions: an operator's arguments, an input's sizes, and arithmetic on Python numbers.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.h"
#include "graph/value/value.h"

namespace skew {

enum class Form : uint8_t {
  literal,
  name,
  list,
  // Infix, with Python's meaning.
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  both,
  either,
  // Prefix.
  negate,
  opposite,
  // Functions of numbers.
  minimum,
  maximum,
  to_int,
  to_float,
  // Queries, whose first operand is a tensor.
  size,
  stride,
  numel,
  storage_offset,
};

inline constexpr auto form_names = names_of<Form>(
    "function", "", "", "", "+", "-", "*", "/", "//", "%", "==", "!=", "<", "<=", ">", ">=", "and",
    "or", "-", "not", "min", "max", "int", "float", "size", "stride", "numel", "storage_offset");

constexpr bool is_infix(Form form) {
  return form >= Form::add && form <= Form::either;
}
constexpr bool is_comparison(Form form) {
  return form >= Form::equal && form <= Form::greater_equal;
}
constexpr bool is_function(Form form) {
  return form >= Form::minimum;
}
constexpr bool is_query(Form form) {
  return form >= Form::size;
}

// Python's; a higher one binds more tightly.
int precedence(Form form);

struct Expr {
  Form form = Form::literal;
  Value value;  // A literal, which is never a list; or a name, as a string.
  std::vector<Expr> operands;

  Expr() = default;
  Expr(Value literal);
  template <typename Literal>
    requires std::is_constructible_v<Value, Literal>
  Expr(Literal literal) : Expr(Value(std::move(literal))) {}
  Expr(Form of, std::vector<Expr> parts) : form(of), operands(std::move(parts)) {}

  static Expr named(std::string name);
  static Expr list(std::vector<Expr> items) { return {Form::list, std::move(items)}; }
  static Expr list(IntSpan numbers);

  bool is_name() const { return form == Form::name; }
  bool is_list() const { return form == Form::list; }
  bool is_none() const { return form == Form::literal && value.is<None>(); }
  bool is_integer() const { return form == Form::literal && value.is<int64_t>(); }
  const std::string& name() const { return value.as<std::string>(); }
  int64_t integer() const { return value.as<int64_t>(); }

  bool operator==(const Expr& other) const;
};

using Exprs = std::vector<Expr>;

// These fold integer literals and neutral elements, so that built expressions read as typed ones
// do.
Expr operator+(Expr left, Expr right);
Expr operator-(Expr left, Expr right);
Expr operator*(Expr left, Expr right);
Expr combine(Form form, Expr left, Expr right);

// Visits `expr` and all below it, parents first.
template <typename Tree, typename Visit>
  requires std::is_same_v<std::remove_const_t<Tree>, Expr>
void walk(Tree& expr, const Visit& visit) {
  visit(expr);
  for (auto& operand : expr.operands) {
    walk(operand, visit);
  }
}

// Prints with the fewest parentheses. `special` may give the text of any part, or "" to leave it.
using SpecialText = std::function<std::string(const Expr&)>;
std::string to_text(const Expr& expr, const SpecialText& special = nullptr);

}  // namespace skew

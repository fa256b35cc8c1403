// The value of an expression, by Python's rules. All throw a ProgramError where Python would raise,
// and where an integer leaves 64 bits.
#pragma once

#include <string>
#include <unordered_map>

#include "graph/case/expr.h"
#include "graph/value/value.h"

namespace skew {

using Scope = std::unordered_map<std::string, Value>;

Value evaluate(const Expr& expr, const Scope& scope);
Values evaluate_all(const Exprs& exprs, const Scope& scope);
Ints evaluate_integers(const Exprs& exprs, const Scope& scope);

// An arithmetic form, a comparison, `min` or `max`.
Value apply(Form form, const Value& left, const Value& right);
// `-`, `not`, `int` or `float`.
Value apply(Form form, const Value& operand);

// Rounding towards minus infinity. The divisor must not be zero.
constexpr int64_t floor_modulo(int64_t left, int64_t right) {
  const int64_t rest = right == -1 ? 0 : left % right;
  return rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}
constexpr int64_t floor_quotient(int64_t left, int64_t right) {
  return (left / right) - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

}  // namespace skew

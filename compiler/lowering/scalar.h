// Writing formulas as ordinary arithmetic: `x / (1 + exp(-x))`.
#pragma once

#include <cstdint>
#include <type_traits>

#include "compiler/ir/formula.h"

namespace skew::compiler {

// One operation of a formula under construction. Both operands of a sign must have the same type.
class Scalar {
 public:
  Scalar(Formula& formula, Operation operation)
      : formula_(&formula), id_(formula.add(std::move(operation))) {}

  static Scalar integer(Formula& formula, int64_t value);
  static Scalar real(Formula& formula, DType type, double value);

  Formula& formula() const { return *formula_; }
  OperationId id() const { return id_; }
  DType type() const { return arithmetic_type(formula_->operations[id_].type); }
  bool is_integer() const { return type() == DType::int64; }

  // A constant of this one's type.
  Scalar like(double value) const;
  // Wrapped or rounded to `dtype`, and held in that dtype's arithmetic type.
  Scalar to(DType dtype) const;

 private:
  Formula* formula_;
  OperationId id_;
};

Scalar call(Opcode opcode, Scalar operand);
Scalar call(Opcode opcode, Scalar left, Scalar right);

// The other operand of a Scalar: another, or a number that takes its type.
inline Scalar beside(Scalar /*partner*/, Scalar operand) {
  return operand;
}
inline Scalar beside(Scalar partner, double operand) {
  return partner.like(operand);
}

template <typename Left, typename Right>
concept ScalarOperands = (std::is_same_v<Left, Scalar> && std::is_same_v<Right, Scalar>) ||
                         (std::is_same_v<Left, Scalar> && std::is_arithmetic_v<Right>) ||
                         (std::is_arithmetic_v<Left> && std::is_same_v<Right, Scalar>);

template <typename Left, typename Right>
Scalar infix(Opcode opcode, Left left, Right right) {
  if constexpr (std::is_same_v<Left, Scalar>) {
    return call(opcode, left, beside(left, right));
  } else {
    return call(opcode, beside(right, left), right);
  }
}

template <typename Left, ScalarOperands<Left> Right>
Scalar operator+(Left left, Right right) {
  return infix(Opcode::add, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar operator-(Left left, Right right) {
  return infix(Opcode::subtract, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar operator*(Left left, Right right) {
  return infix(Opcode::multiply, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar operator/(Left left, Right right) {
  return infix(Opcode::divide, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar operator<(Left left, Right right) {
  return infix(Opcode::less, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar operator<=(Left left, Right right) {
  return infix(Opcode::less_equal, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar equals(Left left, Right right) {
  return infix(Opcode::equal, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar minimum(Left left, Right right) {
  return infix(Opcode::minimum, left, right);
}
template <typename Left, ScalarOperands<Left> Right>
Scalar maximum(Left left, Right right) {
  return infix(Opcode::maximum, left, right);
}

Scalar operator-(Scalar operand);
Scalar operator&(Scalar left, Scalar right);
Scalar operator|(Scalar left, Scalar right);
Scalar operator^(Scalar left, Scalar right);
Scalar operator!(Scalar truth);
Scalar select(Scalar truth, Scalar chosen, Scalar otherwise);

}  // namespace skew::compiler

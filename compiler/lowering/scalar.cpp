#include "compiler/lowering/scalar.h"

#include <bit>
#include <stdexcept>

namespace skew::compiler {
namespace {

void expect_same_type(Scalar left, Scalar right) {
  if (left.type() != right.type()) {
    throw std::logic_error("the operands of a scalar operation differ in type");
  }
}

}  // namespace

Scalar Scalar::integer(Formula& formula, int64_t value) {
  return {formula, {.opcode = Opcode::constant, .type = DType::int64, .immediate = value}};
}

Scalar Scalar::real(Formula& formula, DType type, double value) {
  const double rounded = type == DType::float32 ? static_cast<float>(value) : value;
  return {formula,
          {.opcode = Opcode::constant, .type = type, .immediate = std::bit_cast<int64_t>(rounded)}};
}

Scalar Scalar::like(double value) const {
  return is_integer() ? integer(*formula_, static_cast<int64_t>(value))
                      : real(*formula_, type(), value);
}

Scalar Scalar::to(DType dtype) const {
  const Operation& operation = formula_->operations[id_];
  if (dtype == operation.type || dtype == type() ||
      (dtype == DType::boolean && compares(operation.opcode))) {
    return *this;
  }
  return {*formula_, {.opcode = Opcode::cast, .type = dtype, .operands = {id_, -1, -1}}};
}

Scalar call(Opcode opcode, Scalar operand) {
  return {operand.formula(),
          {.opcode = opcode, .type = operand.type(), .operands = {operand.id(), -1, -1}}};
}

Scalar call(Opcode opcode, Scalar left, Scalar right) {
  expect_same_type(left, right);
  return {left.formula(),
          {.opcode = opcode,
           .type = compares(opcode) ? DType::int64 : left.type(),
           .operands = {left.id(), right.id(), -1}}};
}

Scalar operator-(Scalar operand) {
  return call(Opcode::negate, operand);
}

Scalar operator&(Scalar left, Scalar right) {
  return call(Opcode::bit_and, left, right);
}

Scalar operator|(Scalar left, Scalar right) {
  return call(Opcode::bit_or, left, right);
}

Scalar operator^(Scalar left, Scalar right) {
  return call(Opcode::bit_xor, left, right);
}

Scalar operator!(Scalar truth) {
  return equals(truth, 0);
}

Scalar select(Scalar truth, Scalar chosen, Scalar otherwise) {
  expect_same_type(chosen, otherwise);
  return {truth.formula(),
          {.opcode = Opcode::select,
           .type = chosen.type(),
           .operands = {truth.id(), chosen.id(), otherwise.id()}}};
}

}  // namespace skew::compiler

#include "graph/case/evaluate.h"

#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "base/error.h"

namespace skew {
namespace {

template <typename Number>
bool compare(Form form, Number left, Number right) {
  switch (form) {
    case Form::equal:
      return left == right;
    case Form::not_equal:
      return left != right;
    case Form::less:
      return left < right;
    case Form::less_equal:
      return left <= right;
    case Form::greater:
      return left > right;
    default:
      return left >= right;
  }
}

int64_t integer_arithmetic(Form form, int64_t left, int64_t right) {
  int64_t result = 0;
  bool overflows = false;
  switch (form) {
    case Form::add:
      overflows = __builtin_add_overflow(left, right, &result);
      break;
    case Form::subtract:
      overflows = __builtin_sub_overflow(left, right, &result);
      break;
    case Form::multiply:
      overflows = __builtin_mul_overflow(left, right, &result);
      break;
    case Form::modulo:
      return floor_modulo(left, right);
    default:
      overflows = left == std::numeric_limits<int64_t>::min() && right == -1;
      result = overflows ? 0 : floor_quotient(left, right);
  }
  if (overflows) {
    throw ProgramError("an integer expression overflows 64 bits");
  }
  return result;
}

double real_arithmetic(Form form, double left, double right) {
  switch (form) {
    case Form::add:
      return left + right;
    case Form::subtract:
      return left - right;
    case Form::multiply:
      return left * right;
    case Form::divide:
      return left / right;
    default:
      double rest = std::fmod(left, right);
      if (rest != 0 && (rest < 0) != (right < 0)) {
        rest += right;
      }
      return form == Form::modulo ? rest : std::round((left - rest) / right);
  }
}

Value query(const Expr& expr, const Scope& scope) {
  const Value subject = evaluate(expr.operands[0], scope);
  const auto* tensor = subject.get<Tensor>();
  if (tensor == nullptr) {
    throw ProgramError(formatted("{} needs a tensor", to_text(expr)));
  }
  if (expr.form == Form::numel || expr.form == Form::storage_offset) {
    return expr.form == Form::numel ? tensor->numel() : tensor->offset();
  }
  const IntSpan numbers = expr.form == Form::size ? tensor->size() : tensor->stride();
  const int64_t dim = evaluate(expr.operands[1], scope).to_integer();
  if (dim < -std::ssize(numbers) || dim >= std::ssize(numbers)) {
    throw ProgramError(formatted("{}: the tensor's rank is {}", to_text(expr), numbers.size()));
  }
  return numbers[floor_modulo(dim, std::ssize(numbers))];
}

}  // namespace

Value apply(Form form, const Value& left, const Value& right) {
  const bool integers = left.is_integral() && right.is_integral();
  if (is_comparison(form)) {
    return integers ? compare(form, left.to_integer(), right.to_integer())
                    : compare(form, left.to_real(), right.to_real());
  }
  if (form == Form::minimum || form == Form::maximum) {
    const Form beats = form == Form::minimum ? Form::less : Form::greater;
    return apply(beats, right, left).as<bool>() ? right : left;
  }
  const bool divides = form == Form::divide || form == Form::floor_divide || form == Form::modulo;
  if (divides && right.to_real() == 0) {
    throw ProgramError("division by zero in an expression");
  }
  if (integers && form != Form::divide) {
    return integer_arithmetic(form, left.to_integer(), right.to_integer());
  }
  return real_arithmetic(form, left.to_real(), right.to_real());
}

Value apply(Form form, const Value& operand) {
  switch (form) {
    case Form::negate:
      return operand.is<double>() ? Value(-operand.to_real()) : apply(Form::subtract, 0, operand);
    case Form::opposite:
      return !operand.to_bool();
    case Form::to_float:
      return operand.to_real();
    default:
      if (operand.is_integral()) {
        return operand.to_integer();
      }
      if (!(std::abs(operand.to_real()) < 0x1p63)) {
        throw ProgramError(formatted("cannot convert {} to an integer", to_text(operand)));
      }
      return static_cast<int64_t>(operand.to_real());
  }
}

Value evaluate(const Expr& expr, const Scope& scope) {
  switch (expr.form) {
    case Form::literal:
      return expr.value;
    case Form::name:
      if (const auto found = scope.find(expr.name()); found != scope.end()) {
        return found->second;
      }
      throw ProgramError(formatted("'{}' is not defined", expr.name()));
    case Form::list:
      return evaluate_all(expr.operands, scope);
    default:
      break;
  }
  if (is_query(expr.form)) {
    return query(expr, scope);
  }
  Value first = evaluate(expr.operands[0], scope);
  if (expr.operands.size() == 1) {
    return apply(expr.form, first);
  }
  if (expr.form == Form::both || expr.form == Form::either) {
    return first.to_bool() == (expr.form == Form::either) ? first
                                                          : evaluate(expr.operands[1], scope);
  }
  return apply(expr.form, first, evaluate(expr.operands[1], scope));
}

Values evaluate_all(const Exprs& exprs, const Scope& scope) {
  return mapped(exprs, [&](const Expr& expr) { return evaluate(expr, scope); });
}

Ints evaluate_integers(const Exprs& exprs, const Scope& scope) {
  return mapped(exprs, [&](const Expr& expr) { return evaluate(expr, scope).to_integer(); });
}

}  // namespace skew

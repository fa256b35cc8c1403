#include "compiler/lowering/numbers.h"

#include <optional>

#include "base/algorithm.h"
#include "compiler/lowering/site.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {
namespace {

constexpr std::string_view failed_check = "a runtime check failed";

Condition comparison(Form form, const Size& first, const Size& second) {
  switch (form) {
    case Form::equal:
      return equal(first, second);
    case Form::not_equal:
      return !equal(first, second);
    case Form::less:
      return less(first, second);
    case Form::less_equal:
      return at_most(first, second);
    case Form::greater:
      return less(second, first);
    default:
      return at_most(second, first);
  }
}

Value specialised(const Symbolic& number, SizeContext& sizes) {
  const auto* value = number.get<Value>();
  return value != nullptr ? *value : Value(sizes.specialise(Site::as_size(number)));
}

bool truth_of(const Symbolic& number, SizeContext& sizes) {
  const auto* size = number.get<Size>();
  return size != nullptr ? !sizes.eq(*size, 0) : specialised(number, sizes).to_bool();
}

std::optional<Symbolic> on_sizes(Form form, const Size& left, const Size& right,
                                 SizeContext& sizes) {
  if (is_comparison(form)) {
    return Symbolic{Value(sizes.decide(comparison(form, left, right)))};
  }
  // Eager raises where arithmetic leaves 64 bits, and a kernel would wrap round.
  const auto is_moderate = [&](const Size& size) {
    constexpr int64_t limit = int64_t{1} << 31U;
    return sizes.le(-limit, size) && sizes.le(size, limit);
  };
  supported_if(
      (left.is_constant() && right.is_constant()) || (is_moderate(left) && is_moderate(right)),
      "arithmetic that may overflow");
  switch (form) {
    case Form::add:
      return Symbolic{left + right};
    case Form::subtract:
      return Symbolic{left - right};
    case Form::multiply:
      return Symbolic{left * right};
    case Form::floor_divide:
    case Form::modulo:
      sizes.require(!equal(right, 0), "division by zero in an expression");
      return Symbolic{form == Form::modulo ? modulo(left, right) : floor_divide(left, right)};
    case Form::minimum:
      return Symbolic{sizes.min(left, right)};
    case Form::maximum:
      return Symbolic{sizes.max(left, right)};
    case Form::negate:
      return Symbolic{-left};
    case Form::to_int:
      return Symbolic{left};
    default:
      return std::nullopt;
  }
}

Size query(Form form, const Symbolics& operands, SizeContext& sizes) {
  const Layout& layout = Site::as_tensor(operands[0]).layout;
  if (form == Form::numel || form == Form::storage_offset) {
    return form == Form::numel ? product(layout.size) : layout.offset;
  }
  const int64_t dim = sizes.specialise(Site::as_size(operands[1]));
  const int64_t rank = std::ssize(layout.size);
  supported_if(dim >= -rank && dim < rank, "a dimension out of range");
  return (form == Form::size ? layout.size : layout.stride)[floor_modulo(dim, rank)];
}

}  // namespace

Symbolic symbolic_constant(const Value& value) {
  if (const auto* items = value.get<Values>()) {
    return {mapped(*items, symbolic_constant)};
  }
  return value.is<int64_t>() ? Symbolic{Size(value.as<int64_t>())} : Symbolic{value};
}

Symbolic lower_expr(const Expr& expr, SizeContext& sizes, const Lookup& lookup) {
  if (expr.form == Form::literal || expr.is_name()) {
    return expr.is_name() ? lookup(expr.name()) : symbolic_constant(expr.value);
  }
  const auto lower = [&](const Expr& part) { return lower_expr(part, sizes, lookup); };
  if (expr.form == Form::both || expr.form == Form::either) {
    Symbolic first = lower(expr.operands[0]);
    return truth_of(first, sizes) == (expr.form == Form::either) ? first : lower(expr.operands[1]);
  }
  Symbolics operands = mapped(expr.operands, lower);
  if (expr.is_list()) {
    return {std::move(operands)};
  }
  if (is_query(expr.form)) {
    return {sizes.simplified(query(expr.form, operands, sizes))};
  }
  if (expr.form == Form::opposite) {
    return {Value(!truth_of(operands[0], sizes))};
  }
  const auto* left = operands.front().get<Size>();
  const auto* right = operands.back().get<Size>();
  if (left != nullptr && right != nullptr) {
    if (std::optional<Symbolic> result = on_sizes(expr.form, *left, *right, sizes)) {
      return std::move(*result);
    }
  }
  const Values values =
      mapped(operands, [&](const Symbolic& part) { return specialised(part, sizes); });
  return symbolic_constant(values.size() == 1 ? apply(expr.form, values[0])
                                              : apply(expr.form, values[0], values[1]));
}

void lower_check(const Expr& condition, SizeContext& sizes, const Lookup& lookup) {
  if (condition.form == Form::both) {
    lower_check(condition.operands[0], sizes, lookup);
    lower_check(condition.operands[1], sizes, lookup);
    return;
  }
  if (is_comparison(condition.form)) {
    const Symbolic left = lower_expr(condition.operands[0], sizes, lookup);
    const Symbolic right = lower_expr(condition.operands[1], sizes, lookup);
    if (left.get<Size>() != nullptr && right.get<Size>() != nullptr) {
      sizes.require(comparison(condition.form, *left.get<Size>(), *right.get<Size>()),
                    failed_check);
      return;
    }
  }
  supported_if(truth_of(lower_expr(condition, sizes, lookup), sizes), "a check that fails");
}

}  // namespace skew::compiler

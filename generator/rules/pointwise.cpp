// Operators that work element by element, with broadcasting and type promotion.
#include <array>

#include "generator/numbers.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

const Item* partner(Builder& builder, const Item& x, Kind kind) {
  Choices& choices = builder.choices();
  const bool mixes = builder.has(Feature::mixed_dtypes) && choices.percent(20);
  const DType dtype = mixes ? draw_dtype(builder, kind) : x.dtype;
  Extents sizes = broadcastable(builder, builder.extents(x));
  for (size_t back = 1; back <= std::min(sizes.size(), x.rank()); ++back) {
    if (builder.extent(x, x.rank() - back).is_one() && choices.percent(25)) {
      sizes[sizes.size() - back] = draw_extent(builder, 4);
    }
  }
  return operand_sized(builder, dtype, sizes);
}

template <Kind Of>
void with_scalar(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of)) {
    add_by_schema(builder, op, *x, {{op.parameters[1].name, draw_scalar(builder, x->dtype)}});
  }
}

// Tries the operator on its operand, and then after each of these in turn.
void within_domain(Builder& builder, const Operator& op, std::span<const std::string_view> steps) {
  const Item* x = operand(builder, Kind::ordered);
  for (size_t i = 0; x != nullptr && add_by_schema(builder, op, *x) == nullptr && i < steps.size();
       ++i) {
    x = builder.add(steps[i], {*x});
  }
}

void power(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered)) {
    builder.add(op, {*x, builder.choices().pick<Expr>({2, 3, 0.5, 1, 0, -1, 2.0, 1.5, -2})});
  }
}

void clamp(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered)) {
    Exprs arguments{*x, draw_scalar(builder, x->dtype), draw_scalar(builder, x->dtype)};
    if (op.parameters[1].type.optional && builder.choices().percent(40)) {
      arguments[1 + builder.choices().below(2)] = Expr();
    }
    builder.add(op, std::move(arguments));
  }
}

void where(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real);
  const Item* mask = x != nullptr ? mask_for(builder, *x) : nullptr;
  if (mask == nullptr) {
    return;
  }
  if (op.name.starts_with("masked_fill")) {
    builder.add(op, {*x, *mask, draw_scalar(builder, x->dtype)});
  } else if (op.parameters[2].type.base == BaseType::scalar) {
    builder.add(op, {*mask, *x, draw_scalar(builder, x->dtype)});
  } else if (const Item* y = partner(builder, *x, Kind::real)) {
    builder.add(op, {*mask, *x, *y});
  }
}

void ternary(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  const Item* y = x != nullptr ? partner(builder, *x, Kind::floating) : nullptr;
  if (y == nullptr) {
    return;
  }
  if (op.position_of("weight")) {
    builder.add(op, {*x, *y, draw_real(builder, {0.25, 0.5, 0.7, 1.0, 0.0, 2.0})});
  } else if (const Item* z =
                 operand_sized(builder, x->dtype, broadcastable(builder, builder.extents(*x)))) {
    builder.add(op, {*x, *y, *z}, {{"value", draw_scalar(builder, x->dtype)}});
  }
}

void shift(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::integer);
  if (const Item* count = x != nullptr
                              ? integer_input(builder, broadcastable(builder, builder.extents(*x)),
                                              0, builder.constant(7))
                              : nullptr) {
    builder.add(op, {*x, *count});
  }
}

constexpr auto pointwise_table = std::to_array<Rule>({
    // The commonest operators of real programs have several rows.
    {"add.Tensor", binary<Kind::any>},
    {"add.Tensor", binary<Kind::any>},
    {"add.Tensor", binary<Kind::floating>},
    {"sub.Tensor", binary<Kind::ordered>},
    {"sub.Tensor", binary<Kind::inexact>},
    {"mul.Tensor", binary<Kind::any>},
    {"mul.Tensor", binary<Kind::any>},
    {"mul.Tensor", binary<Kind::floating>},
    {"div.Tensor", binary<Kind::any>},
    {"div.Tensor_mode", binary<Kind::ordered>},
    {"floor_divide", binary<Kind::ordered>},
    {"remainder.Tensor", binary<Kind::ordered>},
    {"remainder.Scalar", with_scalar<Kind::ordered>},
    {"fmod.Scalar", with_scalar<Kind::ordered>},
    {"rsub.Scalar", with_scalar<Kind::ordered>},
    {"maximum", binary<Kind::real>},
    {"minimum", binary<Kind::real>},
    {"atan2", binary<Kind::floating>},
    {"pow.Tensor_Scalar", power},
    {"eq.Tensor", binary<Kind::real>},
    {"ne.Scalar", with_scalar<Kind::real>},
    {"lt.Tensor", binary<Kind::real>},
    {"le.Scalar", with_scalar<Kind::real>},
    {"gt.Scalar", with_scalar<Kind::real>},
    {"ge.Tensor", binary<Kind::real>},
    {"logical_and", binary<Kind::real>},
    {"logical_or", binary<Kind::real>},
    {"logical_not", by_schema<Kind::real>},
    {"bitwise_and.Tensor", binary<Kind::integral>},
    {"bitwise_or.Tensor", binary<Kind::integral>},
    {"bitwise_xor.Tensor", binary<Kind::integral>},
    {"bitwise_not", by_schema<Kind::integral>},
    {"neg", by_schema<Kind::any>},
    {"abs", by_schema<Kind::ordered>},
    {"abs", by_schema<Kind::any>},
    {"sign", by_schema<Kind::ordered>},
    {"square", by_schema<Kind::ordered>},
    {"reciprocal", by_schema<Kind::ordered>},
    {"floor", by_schema<Kind::ordered>},
    {"ceil", by_schema<Kind::ordered>},
    {"round", by_schema<Kind::ordered>},
    {"trunc", by_schema<Kind::ordered>},
    {"isnan", by_schema<Kind::real>},
    {"exp", by_schema<Kind::any>},
    {"expm1", by_schema<Kind::real>},
    {"sin", by_schema<Kind::any>},
    {"cos", by_schema<Kind::any>},
    {"atan", by_schema<Kind::real>},
    {"tanh", by_schema<Kind::any>},
    {"erf", by_schema<Kind::real>},
    {"sigmoid", by_schema<Kind::any>},
    {"log", on_positive},
    {"log1p", on_positive},
    {"sqrt", on_positive},
    {"rsqrt", on_positive},
    {"pow.Tensor_Tensor", binary<Kind::floating>},
    {"hypot", binary<Kind::floating>},
    {"copysign.Tensor", binary<Kind::floating>},
    {"logaddexp", binary<Kind::floating>},
    {"xlogy.Tensor", binary<Kind::floating>},
    {"fmax", binary<Kind::real>},
    {"fmin", binary<Kind::real>},
    {"logical_xor", binary<Kind::real>},
    {"addcmul", ternary},
    {"addcdiv", ternary},
    {"lerp.Scalar", ternary},
    {"bitwise_left_shift.Tensor", shift},
    {"bitwise_right_shift.Tensor", shift},
    {"tan", by_schema<Kind::real>},
    {"sinh", by_schema<Kind::real>},
    {"cosh", by_schema<Kind::real>},
    {"asinh", by_schema<Kind::real>},
    {"erfc", by_schema<Kind::real>},
    {"exp2", by_schema<Kind::real>},
    {"isinf", by_schema<Kind::real>},
    {"isfinite", by_schema<Kind::real>},
    {"frac", by_schema<Kind::floating>},
    {"log2", on_positive},
    {"log10", on_positive},
    {"acosh", on_positive},
    {"asin", on_unit_interval},
    {"acos", on_unit_interval},
    {"atanh", on_unit_interval},
    {"clamp_min", with_scalar<Kind::ordered>},
    {"clamp_max", with_scalar<Kind::ordered>},
    {"mul.Tensor", with_scalar<Kind::ordered>},
    {"add.Tensor", with_scalar<Kind::ordered>},
    {"relu", by_schema<Kind::ordered>},
    {"leaky_relu", by_schema<Kind::floating>},
    {"gelu", by_schema<Kind::floating>},
    {"silu", by_schema<Kind::floating>},
    {"softplus", by_schema<Kind::floating>},
    {"hardswish", by_schema<Kind::floating>},
    {"hardsigmoid", by_schema<Kind::floating>},
    {"clamp", clamp},
    {"where.self", where},
    {"where.ScalarOther", where},
    {"masked_fill.Scalar", where},
    {"round.decimals", by_schema<Kind::floating>},
    {"nan_to_num", by_schema<Kind::floating>},
    {"fmod.Tensor", binary<Kind::ordered>},
    {"gt.Tensor", binary<Kind::real>},
    {"ne.Tensor", binary<Kind::real>},
    {"eq.Scalar", with_scalar<Kind::real>},
    {"bitwise_and.Scalar", with_scalar<Kind::integral>},
    {"clamp_min.Tensor", binary<Kind::ordered>},
});

}  // namespace

void add_binary(Builder& builder, const Operator& op, Kind kind) {
  const Item* x = operand(builder, kind);
  if (x == nullptr) {
    return;
  }
  const std::string& other = op.parameters[1].name;
  if (op.traits.takes_numbers && builder.choices().percent(25)) {
    add_by_schema(builder, op, *x, {{other, draw_scalar(builder, x->dtype)}});
  } else if (const Item* y = partner(builder, *x, kind)) {
    if (builder.choices().percent(50)) {
      std::swap(x, y);
    }
    add_by_schema(builder, op, *x, {{other, *y}});
  }
}

void on_positive(Builder& builder, const Operator& op) {
  within_domain(builder, op, std::to_array<std::string_view>({"abs", "cosh"}));
}

void on_unit_interval(Builder& builder, const Operator& op) {
  within_domain(builder, op, std::to_array<std::string_view>({"sin", "sigmoid"}));
}

std::span<const Rule> pointwise_rules() {
  return pointwise_table;
}

}  // namespace skew

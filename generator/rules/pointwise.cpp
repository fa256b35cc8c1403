// Operators that work element by element, with broadcasting and type promotion.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

const Item* partner(Builder& builder, const Item& x, Kind kind) {
  Choices& choices = builder.choices();
  const DType dtype = choices.percent(15) ? draw_dtype(builder, kind) : x.dtype;
  Extents sizes = broadcastable(builder, builder.extents(x));
  for (size_t back = 1; back <= sizes.size(); ++back) {
    if (builder.extent(x, x.rank() - back).is_one() && choices.percent(25)) {
      sizes[sizes.size() - back] = draw_extent(builder, 4);
    }
  }
  return operand_sized(builder, dtype, sizes);
}

NamedArguments extras_for(Builder& builder, const Operator& op, DType dtype) {
  Choices& choices = builder.choices();
  if (op.position_of("alpha") && choices.percent(15)) {
    return {{"alpha", draw_scalar(builder, dtype)}};
  }
  if (op.position_of("rounding_mode")) {
    return {{"rounding_mode", choices.pick({"floor", "trunc"})}};
  }
  return {};
}

template <Kind Of>
void with_scalar(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of)) {
    const Expr scalar = draw_scalar(builder, x->dtype);
    builder.add(op, {*x, scalar}, extras_for(builder, op, x->dtype));
  }
}

template <Kind Of>
void binary(Builder& builder, const Operator& op) {
  if (op.traits.takes_numbers && builder.choices().percent(25)) {
    with_scalar<Of>(builder, op);
    return;
  }
  const Item* x = operand(builder, Of);
  const Item* y = x != nullptr ? partner(builder, *x, Of) : nullptr;
  if (y != nullptr) {
    if (builder.choices().percent(50)) {
      std::swap(x, y);
    }
    builder.add(op, {*x, *y}, extras_for(builder, op, x->dtype));
  }
}

// For logarithms and roots, which would otherwise give little but NaN.
void on_positive(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::ordered);
  if (x != nullptr && builder.add(op, {*x}) == nullptr) {
    x = builder.add("abs", {*x});
    if (x != nullptr && builder.add(op, {*x}) == nullptr) {
      if (x = builder.add("add.Tensor", {*x, 1}); x != nullptr) {
        builder.add(op, {*x});
      }
    }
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

void gelu(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating)) {
    builder.add(op, {*x}, {{"approximate", builder.choices().pick({"none", "tanh"})}});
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
    builder.add(op, {*x, *y, builder.choices().pick<Expr>({0.25, 0.5, 0.7, 1, 0, 2.0})});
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

// For the functions that are defined from -1 to 1.
void on_unit_interval(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::ordered);
  if (x != nullptr && builder.add(op, {*x}) == nullptr) {
    if (x = builder.add("sin", {*x}); x != nullptr) {
      builder.add(op, {*x});
    }
  }
}

void convert(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real)) {
    const DType other =
        builder.choices().pick({DType::float32, DType::float64, DType::int64, DType::int32,
                                DType::boolean, DType::float16, DType::bfloat16, DType::uint8});
    builder.add(op, {*x, builder.choices().percent(40) ? builder.style().floating : other});
  }
}

constexpr auto rules = std::to_array<Rule>({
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
    {"logical_not", unary<Kind::real>},
    {"bitwise_and.Tensor", binary<Kind::integral>},
    {"bitwise_or.Tensor", binary<Kind::integral>},
    {"bitwise_xor.Tensor", binary<Kind::integral>},
    {"bitwise_not", unary<Kind::integral>},
    {"neg", unary<Kind::ordered>},
    {"abs", unary<Kind::ordered>},
    {"abs", unary<Kind::any>},
    {"sign", unary<Kind::ordered>},
    {"square", unary<Kind::ordered>},
    {"reciprocal", unary<Kind::ordered>},
    {"floor", unary<Kind::ordered>},
    {"ceil", unary<Kind::ordered>},
    {"round", unary<Kind::ordered>},
    {"trunc", unary<Kind::ordered>},
    {"isnan", unary<Kind::real>},
    {"exp", unary<Kind::any>},
    {"expm1", unary<Kind::real>},
    {"sin", unary<Kind::real>},
    {"cos", unary<Kind::real>},
    {"atan", unary<Kind::real>},
    {"tanh", unary<Kind::real>},
    {"erf", unary<Kind::real>},
    {"sigmoid", unary<Kind::real>},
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
    {"tan", unary<Kind::real>},
    {"sinh", unary<Kind::real>},
    {"cosh", unary<Kind::real>},
    {"asinh", unary<Kind::real>},
    {"erfc", unary<Kind::real>},
    {"exp2", unary<Kind::real>},
    {"isinf", unary<Kind::real>},
    {"isfinite", unary<Kind::real>},
    {"frac", unary<Kind::floating>},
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
    {"relu", unary<Kind::ordered>},
    {"leaky_relu", unary<Kind::floating>},
    {"silu", unary<Kind::floating>},
    {"softplus", unary<Kind::floating>},
    {"hardswish", unary<Kind::floating>},
    {"hardsigmoid", unary<Kind::floating>},
    {"gelu", gelu},
    {"clamp", clamp},
    {"where.self", where},
    {"where.ScalarOther", where},
    {"masked_fill.Scalar", where},
    {"to.dtype", convert},
    {"to.dtype", convert},
});

}  // namespace

std::span<const Rule> pointwise_rules() {
  return rules;
}

}  // namespace skew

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
  if (op.name == "masked_fill") {
    builder.add(op, {*x, *mask, draw_scalar(builder, x->dtype)});
  } else if (op.parameters[2].type.base == BaseType::scalar) {
    builder.add(op, {*mask, *x, draw_scalar(builder, x->dtype)});
  } else if (const Item* y = partner(builder, *x, Kind::real)) {
    builder.add(op, {*mask, *x, *y});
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

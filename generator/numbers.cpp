#include "generator/numbers.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "generator/operands.h"

namespace skew {
namespace {

Value draw_extreme(Choices& choices, DType dtype) {
  if (is_integral(dtype)) {
    const IntegerRange range = integer_range(dtype);
    // The lowest int64 has no literal: its digits, without their sign, are too large.
    return choices.pick({range.highest, range.lowest + (dtype == DType::int64 ? 1 : 0)});
  }
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const double highest = dtype == DType::float16 ? 65504.0 : 0x1.fep127;
  return choices.pick({infinity, -infinity, std::numeric_limits<double>::quiet_NaN(), highest,
                       -highest, 1e-30, -0.0});
}

// A float that the program already has, perhaps after some arithmetic.
std::optional<Expr> reused_float(Builder& builder) {
  Choices& choices = builder.choices();
  const Exprs floats = builder.known_floats();
  if (floats.empty() || !choices.percent(45)) {
    return std::nullopt;
  }
  const Expr& known = choices.pick_from(floats);
  return choices.pick<Expr>({known, known, Expr(Form::add, {known, 0.25}),
                             Expr(Form::multiply, {known, 0.5}), Expr(Form::subtract, {1, known})});
}

// In a case with scalar arguments, often another in each call.
template <typename Draw>
Expr number_or_argument(Builder& builder, const Draw& draw) {
  const bool varies = builder.has(Feature::scalar_arguments) && builder.choices().percent(40);
  Values values(varies ? builder.call_count() : 1);
  std::ranges::generate(values, draw);
  return builder.argument(values);
}

}  // namespace

Expr draw_scalar(Builder& builder, DType dtype) {
  Choices& choices = builder.choices();
  if (builder.has(Feature::extreme_numbers) && choices.percent(30)) {
    return draw_extreme(choices, dtype);
  }
  if (builder.has(Feature::constants) && choices.percent(50)) {
    return is_integral(dtype) || choices.percent(50) ? Expr(choices.pick({1, 0, -1}))
                                                     : Expr(choices.pick({1.0, 0.0, -1.0}));
  }
  if (choices.percent(10)) {
    return draw_extent(builder, 8).expr;
  }
  if (choices.percent(is_integral(dtype) ? 15 : 60)) {
    return builder.has(Feature::exact_data)
               ? draw_real(builder, {2.0, 0.5, -1.5, 0.25, 1.0, 0.0})
               : draw_real(builder, {2.0, 0.5, -1.5, 0.1, 0.7, 3.3, 1.0});
  }
  if (choices.percent(dtype == DType::boolean ? 60 : 2)) {
    return choices.percent(50);
  }
  // Now and then an int in one call is a float in the next.
  return number_or_argument(builder, [&] {
    const int number = choices.pick({2, 1, 3, -1, 0, -2, 7});
    return !is_integral(dtype) && choices.percent(5) ? Value(number * 1.0) : Value(number);
  });
}

Expr draw_real(Builder& builder, std::span<const double> usual) {
  std::optional<Expr> reused = reused_float(builder);
  return reused ? std::move(*reused)
                : number_or_argument(builder, [&] { return builder.choices().pick_from(usual); });
}

}  // namespace skew

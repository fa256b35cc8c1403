// Elementwise operators.
#include <array>
#include <cmath>
#include <limits>

#include "compiler/lowering/deep_faults.h"
#include "compiler/lowering/promotion.h"
#include "compiler/lowering/rules/elementwise.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

template <Opcode Which>
Scalar of(Scalar x) {
  return call(Which, x);
}

template <Opcode Which>
Scalar of(Scalar x, Scalar y) {
  return call(Which, x, y);
}

template <Opcode Which>
Scalar rounded(Scalar x) {
  return x.is_integer() ? x : call(Which, x);
}

Scalar truth(Scalar x) {
  return x.to(DType::boolean);
}

Scalar falsehood(Scalar x) {
  return !truth(x);
}

Scalar magnitude(Scalar x) {
  return x.is_integer() ? select(x < 0, -x, x) : call(Opcode::absolute, x);
}

Scalar sigmoid(Scalar x) {
  return 1 / (1 + call(Opcode::exp, -x));
}

// Whether a remainder with the dividend's sign must move by one divisor to get the divisor's.
Scalar has_wrong_sign(Scalar rest, Scalar divisor) {
  return (!equals(rest, 0)) & ((rest < 0) ^ (divisor < 0));
}

Symbolics python_modulo(const Site& site) {
  return elementwise(site, site.arguments, Domain::numeric, [&](const Element&, Operands x, DType) {
    const Scalar rest = call(Opcode::remainder, x[0], x[1]);
    return site.emit.has_fault(Fault::remainder_sign)
               ? rest
               : select(has_wrong_sign(rest, x[1]), rest + x[1], rest);
  });
}

// For floats, by way of the remainder: floor(1 / 0.1) is 10, but 1 // 0.1 is 9.
Scalar floor_quotient(const Site& site, Scalar x, Scalar y) {
  if (x.is_integer()) {
    return call(site.emit.has_fault(Fault::floor_as_trunc) ? Opcode::divide : Opcode::floor_divide,
                x, y);
  }
  const Scalar rest = call(Opcode::remainder, x, y);
  const Scalar near = ((x - rest) / y) - has_wrong_sign(rest, y).to(x.type());
  const Scalar below = call(Opcode::floor, near);
  return select(equals(y, 0), x / y, below + (0.5 < near - below).to(x.type()));
}

// Half-precision kernels take a lone number at float32, where other operands are rounded first.
Scalar unrounded(const Site& site, const Element& element, Scalar converted, DType common) {
  const Symbolic& operand = site.arguments[1];
  return is_half(common) && operand.get<View>() == nullptr ? element.value(operand, DType::float32)
                                                           : converted;
}

Symbolics multiply(const Site& site) {
  return elementwise(
      site, std::span(site.arguments).first(2), Domain::any,
      [&](const Element& element, Operands x, DType common) {
        return x[0] * unrounded(site, element, x[1], common);
      },
      or_complex);
}

Symbolics divide(const Site& site) {
  const std::string mode = site.op.name == "floor_divide"
                               ? "floor"
                               : site.option<std::string>("rounding_mode").value_or("none");
  supported_if(mode == "floor" || mode == "trunc" || !site.has("rounding_mode"),
               "an unknown rounding mode");
  return elementwise(
      site, std::span(site.arguments).first(2), mode == "none" ? Domain::to_float : Domain::numeric,
      [&](const Element& element, Operands x, DType common) {
        const Scalar divisor = unrounded(site, element, x[1], common);
        if (mode == "floor") {
          return floor_quotient(site, x[0], divisor);
        }
        return mode == "trunc" ? rounded<Opcode::trunc>(x[0] / divisor) : x[0] / divisor;
      },
      mode == "none");
}

bool is_bool(const Symbolic& operand) {
  return common_dtype({&operand, 1}) == DType::boolean;
}

Symbolics add_scaled(const Site& site) {
  const bool subtracts = site.op.name != "add";
  Symbolics operands{site.arguments[0], site.arguments[1]};
  if (site.op.name == "rsub") {
    std::swap(operands[0], operands[1]);
  }
  const Symbolic& alpha = site["alpha"];
  const DType common = common_dtype(operands);
  const bool scaled = (alpha.get<Size>() == nullptr || *alpha.get<Size>() != 1) &&
                      !strikes(Fault::deep_alpha, site);
  supported_if(!subtracts || (!is_bool(operands[0]) && !is_bool(operands[1])),
               "subtraction of bools");
  if (scaled) {
    supported_if(!is_bool(alpha) && common > DType::uint8 &&
                     (!is_integral(common) || alpha.get<Size>() != nullptr),
                 "an alpha that may not suit the dtype");
    site.require_fit(alpha, common);
    if (const auto* whole = alpha.get<Size>(); whole != nullptr && subtracts) {
      site.require_fit({-*whole}, common);  // Eager adds with the opposite alpha.
    }
  }
  return elementwise(
      site, operands, Domain::any,
      [&](const Element& element, Operands x, DType) {
        const Scalar term = scaled ? x[1] * element.value(alpha, common) : x[1];
        return subtracts ? x[0] - term : x[0] + term;
      },
      or_complex);
}

Symbolics larger(const Site& site) {
  return elementwise(site, site.arguments, Domain::any, [&](const Element&, Operands x, DType) {
    return site.emit.has_fault(Fault::nan_in_max) ? select(x[0] < x[1], x[1], x[0])
                                                  : maximum(x[0], x[1]);
  });
}

Symbolics absolute(const Site& site) {
  const View& x = site.self();
  if (!is_complex(x.dtype)) {
    return unary<Domain::numeric, magnitude>(site);
  }
  const View parts = site.emit.parts_of(x);
  const Layout own = operand_layout(site, site.arguments[0], x.dtype);
  return {{site.emit.compute(parts.dtype, preserved_layout(site.sizes, own),
                             [&](const Element& element) {
                               const auto part = [&](int64_t which) {
                                 Sizes coordinates = element.coordinates();
                                 coordinates.emplace_back(which);
                                 return element.at(std::move(coordinates)).load(parts);
                               };
                               return call(Opcode::hypot, part(0), part(1));
                             })}};
}

Symbolics square(const Site& site) {
  supported_if(site.self().dtype != DType::boolean, "the square of a bool");
  return elementwise(site, site.arguments, Domain::any,
                     [](const Element&, Operands x, DType) { return x[0] * x[0]; });
}

// `x != x`, which has two operands.
Symbolics is_nan(const Site& site) {
  const Symbolics twice{site.arguments[0], site.arguments[0]};
  return elementwise(site, twice, Domain::predicate,
                     [](const Element&, Operands x, DType) { return !equals(x[0], x[0]); });
}

Symbolics bitwise_not(const Site& site) {
  return elementwise(site, site.arguments, Domain::integral,
                     [](const Element&, Operands x, DType common) {
                       return common == DType::boolean ? !x[0] : x[0] ^ x[0].like(-1);
                     });
}

Scalar is_infinite(Scalar x) {
  return x.is_integer() ? x.like(0) : equals(magnitude(x), std::numeric_limits<double>::infinity());
}

// `fmax` and `fmin`, for which NaN is a missing value.
template <Opcode Which>
Scalar ignoring_nan(Scalar x, Scalar y) {
  return select(equals(x, x), select(equals(y, y), call(Which, x, y), x), y);
}

Scalar log_add_exp(Scalar x, Scalar y) {
  const Scalar sum = maximum(x, y) + call(Opcode::log1p, call(Opcode::exp, -magnitude(x - y)));
  return select(is_infinite(x) & equals(x, y), x, sum);
}

Scalar x_log_y(Scalar x, Scalar y) {
  return select(equals(x, 0) & equals(y, y), x.like(0), x * call(Opcode::log, y));
}

template <Opcode Which>
Symbolics shift(const Site& site) {
  supported_if(common_dtype(site.arguments) != DType::boolean, "a shift of bools");
  return binary<Domain::integral, of<Which>>(site);
}

// `addcmul` and `addcdiv`.
Symbolics add_combined(const Site& site) {
  const std::span operands = std::span(site.arguments).first(3);
  site.require_fit(site["value"], common_dtype(operands));
  const double factor = site.real("value");
  supported_if(is_floating(site.tensor("tensor1").dtype), "integers");
  return elementwise(site, operands, Domain::floating, [&](const Element&, Operands x, DType) {
    return x[0] + (site.op.name == "addcmul" ? factor * x[1] * x[2] : factor * x[1] / x[2]);
  });
}

// From the nearer end, so that a weight of 1 gives that end exactly.
Symbolics interpolate(const Site& site) {
  supported_if(site.self().dtype == site.tensor("end").dtype, "ends of different dtypes");
  site.require_fit(site["weight"], site.self().dtype);
  const double weight = site.real("weight");
  return elementwise(site, std::span(site.arguments).first(2), Domain::floating,
                     [&](const Element&, Operands x, DType) {
                       const Scalar distance = x[1] - x[0];
                       return std::abs(weight) < 0.5 ? x[0] + (distance * weight)
                                                     : x[1] + (distance * (weight - 1));
                     });
}

using enum Domain;

constexpr auto pointwise_table = std::to_array<Rule>({
    {"add.Tensor add.Scalar sub.Tensor sub.Scalar rsub.Tensor rsub.Scalar", add_scaled},
    {"mul.Tensor mul.Scalar", multiply},
    {"div.Tensor div.Scalar div.Tensor_mode div.Scalar_mode floor_divide", divide},
    {"remainder.Tensor remainder.Scalar", python_modulo},
    {"fmod.Tensor fmod.Scalar", binary<numeric, of<Opcode::remainder>>},
    {"maximum", larger},
    {"minimum", binary<any, of<Opcode::minimum>>},
    {"atan2", binary<to_float, of<Opcode::atan2>>},
    {"square", square},
    {"pow.Tensor_Tensor", binary<floating, of<Opcode::pow>>},
    {"hypot", binary<floating, of<Opcode::hypot>>},
    {"copysign.Tensor", binary<to_float, of<Opcode::copy_sign>>},
    {"fmax", binary<any, ignoring_nan<Opcode::maximum>>},
    {"fmin", binary<any, ignoring_nan<Opcode::minimum>>},
    {"logaddexp", binary<floating, log_add_exp>},
    {"xlogy.Tensor", binary<to_float, x_log_y>},
    {"addcmul addcdiv", add_combined},
    {"lerp.Scalar", interpolate},

    {"eq.Tensor eq.Scalar", binary<predicate, of<Opcode::equal>>},
    {"ne.Tensor ne.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return !equals(x, y); }>},
    {"lt.Tensor lt.Scalar", binary<predicate, of<Opcode::less>>},
    {"le.Tensor le.Scalar", binary<predicate, of<Opcode::less_equal>>},
    {"gt.Tensor gt.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return y < x; }>},
    {"ge.Tensor ge.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return y <= x; }>},
    {"logical_and", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) & truth(y); }>},
    {"logical_or", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) | truth(y); }>},
    {"logical_xor", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) ^ truth(y); }>},
    {"logical_not", unary<predicate, falsehood>},
    {"isnan", is_nan},
    {"bitwise_and.Tensor bitwise_and.Scalar", binary<integral, of<Opcode::bit_and>>},
    {"bitwise_or.Tensor bitwise_or.Scalar", binary<integral, of<Opcode::bit_or>>},
    {"bitwise_xor.Tensor bitwise_xor.Scalar", binary<integral, of<Opcode::bit_xor>>},
    {"bitwise_not", bitwise_not},
    {"bitwise_left_shift.Tensor", shift<Opcode::shift_left>},
    {"bitwise_right_shift.Tensor", shift<Opcode::shift_right>},

    {"neg", unary<numeric, of<Opcode::negate>>},
    {"abs", absolute},
    {"sign", unary<numeric, +[](Scalar x) { return ((0 < x) - (x < 0)).to(x.type()); }>},
    {"floor", unary<numeric, rounded<Opcode::floor>>},
    {"ceil", unary<numeric, rounded<Opcode::ceil>>},
    {"trunc", unary<numeric, rounded<Opcode::trunc>>},
    {"round", unary<numeric, rounded<Opcode::round>>},
    {"reciprocal", unary<to_float, +[](Scalar x) { return 1 / x; }, or_complex>},
    {"sqrt", unary<to_float, of<Opcode::square_root>, or_complex>},
    {"rsqrt", unary<to_float, +[](Scalar x) { return 1 / call(Opcode::square_root, x); }>},
    {"exp", unary<to_float, of<Opcode::exp>, or_complex>},
    {"expm1", unary<to_float, of<Opcode::expm1>>},
    {"log", unary<to_float, of<Opcode::log>, or_complex>},
    {"log1p", unary<to_float, of<Opcode::log1p>>},
    {"sin", unary<to_float, of<Opcode::sin>, or_complex>},
    {"cos", unary<to_float, of<Opcode::cos>, or_complex>},
    {"tan", unary<to_float, of<Opcode::tan>>},
    {"atan", unary<to_float, of<Opcode::atan>>},
    {"tanh", unary<to_float, of<Opcode::tanh>>},
    {"erf", unary<to_float, of<Opcode::erf>>},
    {"sigmoid", unary<to_float, sigmoid>},
    {"erfc", unary<to_float, of<Opcode::erfc>>},
    {"exp2", unary<to_float, of<Opcode::exp2>>},
    {"log2", unary<to_float, of<Opcode::log2>>},
    {"log10", unary<to_float, of<Opcode::log10>>},
    {"asin", unary<to_float, of<Opcode::asin>>},
    {"acos", unary<to_float, of<Opcode::acos>>},
    {"sinh", unary<to_float, of<Opcode::sinh>>},
    {"cosh", unary<to_float, of<Opcode::cosh>>},
    {"asinh", unary<to_float, of<Opcode::asinh>>},
    {"acosh", unary<to_float, of<Opcode::acosh>>},
    {"atanh", unary<to_float, of<Opcode::atanh>>},
    {"frac", unary<floating, +[](Scalar x) { return x - call(Opcode::trunc, x); }>},

});

}  // namespace

std::span<const Rule> pointwise_rules() {
  return pointwise_table;
}

}  // namespace skew::compiler

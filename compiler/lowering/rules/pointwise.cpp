// Elementwise operators.
#include <array>
#include <cmath>
#include <numbers>

#include "compiler/lowering/promotion.h"
#include "compiler/lowering/rules/elementwise.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

using Operands = std::span<const Scalar>;
constexpr bool or_complex = true;

template <Domain Of, Scalar (*Formula)(Scalar), bool Complex = false>
Symbolics unary(const Site& site) {
  return elementwise(
      site, std::span(site.arguments).first(1), Of,
      [](const Element&, Operands x, DType) { return Formula(x[0]); }, Complex);
}

template <Domain Of, Scalar (*Formula)(Scalar, Scalar), bool Complex = false>
Symbolics binary(const Site& site) {
  return elementwise(
      site, std::span(site.arguments).first(2), Of,
      [](const Element&, Operands x, DType) { return Formula(x[0], x[1]); }, Complex);
}

// For an operator on one tensor whose other arguments are numbers of the tensor's own type.
template <typename Formula>
Symbolics activation(const Site& site, const Formula& formula) {
  return elementwise(site, std::span(site.arguments).first(1), Domain::floating,
                     [&](const Element&, Operands x, DType) { return formula(x[0]); });
}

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

Scalar magnitude(Scalar x) {
  return x.is_integer() ? select(x < 0, -x, x) : call(Opcode::absolute, x);
}

Scalar sigmoid(Scalar x) {
  return 1 / (1 + call(Opcode::exp, -x));
}

Scalar relu6_of_shifted(Scalar x) {
  return minimum(maximum(x + 3, 0), 6);
}

// Whether a remainder with the dividend's sign must move by one divisor to get the divisor's.
Scalar has_wrong_sign(Scalar rest, Scalar divisor) {
  return !equals(rest, 0) & ((rest < 0) ^ (divisor < 0));
}

Scalar python_modulo(Scalar x, Scalar y) {
  const Scalar rest = call(Opcode::remainder, x, y);
  return select(has_wrong_sign(rest, y), rest + y, rest);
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
  const bool scaled = alpha.get<Size>() == nullptr || *alpha.get<Size>() != 1;
  supported_if(!subtracts || (!is_bool(operands[0]) && !is_bool(operands[1])),
               "subtraction of bools");
  if (scaled) {
    supported_if(!is_bool(alpha) && common > DType::uint8 &&
                     (!is_integral(common) || alpha.get<Size>() != nullptr),
                 "an alpha that may not suit the dtype");
    site.require_fit(alpha, common);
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
  const Layout own = operand_layout(site.sizes, site.arguments[0], x.dtype);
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

// The result may have another dtype than the tensor, though only the tensor decides the layout.
Symbolics with_numbers(const Site& site, const Symbolics& operands, const Body& body,
                       bool same_strides) {
  const DType common = common_dtype(operands);
  supported_if(common != DType::boolean && !is_complex(common), "an operand's dtype");
  for (const Symbolic& number : std::span(operands).subspan(1)) {
    supported_if(number.get<View>() == nullptr, "a tensor in a number's place");
    site.require_fit(number, common);
  }
  const Layout own = operand_layout(site.sizes, operands[0], common);
  return {{site.emit.compute(
      common,
      same_strides ? preserved_layout(site.sizes, own) : elementwise_layout(site.sizes, {&own, 1}),
      body)}};
}

Symbolics clamp(const Site& site) {
  const bool hard_tanh = site.op.name == "hardtanh";
  const Symbolic& lowest = site[hard_tanh ? "min_val" : "min"];
  const Symbolic& highest = site[hard_tanh ? "max_val" : "max"];
  Symbolics operands = site.arguments;
  std::erase_if(operands, std::mem_fn(&Symbolic::is_none));
  supported_if(operands.size() > 1 && (!hard_tanh || is_floating(site.self().dtype)),
               "these bounds");
  const DType common = common_dtype(operands);
  const auto body = [&](const Element& element) {
    const Scalar x = element.value(operands[0], common);
    const Scalar raised = lowest.is_none() ? x : maximum(x, element.value(lowest, common));
    return highest.is_none() ? raised : minimum(raised, element.value(highest, common));
  };
  return with_numbers(site, operands, body, hard_tanh);
}

Symbolics power(const Site& site) {
  const double exponent = site.real("exponent");
  const DType common = common_dtype(site.arguments);
  const bool small = exponent == 0 || exponent == 1 || exponent == 2 || exponent == 3;
  supported_if(small || !is_integral(common), "this power of an integer");
  // Whether the exponent is whole decides if a negative base gives NaN.
  const auto is_whole = [](double number) { return std::trunc(number) == number; };
  supported_if(
      common == DType::float64 || is_whole(exponent) == is_whole(static_cast<float>(exponent)),
      "an exponent that rounds to a whole number");
  const auto body = [&](const Element& element) {
    const Scalar x = element.value(site.arguments[0], common);
    if (small) {
      Scalar result = exponent == 0 ? x.like(1) : x;
      for (int i = 1; i < static_cast<int>(exponent); ++i) {
        result = result * x;
      }
      return result;
    }
    if (std::abs(exponent) == 0.5 && common != DType::float16) {
      return exponent > 0 ? call(Opcode::square_root, x) : 1 / call(Opcode::square_root, x);
    }
    return call(Opcode::pow, x, x.like(exponent));
  };
  return with_numbers(site, site.arguments, body, false);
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

Symbolics logical_not(const Site& site) {
  return unary<Domain::predicate, +[](Scalar x) { return !truth(x); }>(site);
}

Symbolics bitwise_not(const Site& site) {
  return elementwise(site, site.arguments, Domain::integral,
                     [](const Element&, Operands x, DType common) {
                       return common == DType::boolean ? !x[0] : x[0] ^ x[0].like(-1);
                     });
}

Symbolics gelu(const Site& site) {
  const std::string form = site.option<std::string>("approximate").value_or("");
  supported_if(form == "none" || form == "tanh", "an unknown approximation");
  return activation(site, [&](Scalar x) {
    const double slope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return 0.5 * x *
           (1 + (form == "none" ? call(Opcode::erf, x * (std::numbers::sqrt2 / 2))
                                : call(Opcode::tanh, slope * (x + (0.044715 * x * x * x)))));
  });
}

Symbolics leaky_relu(const Site& site) {
  site.require_fit(site["negative_slope"], site.self().dtype);
  const double slope = site.real("negative_slope");
  return activation(site, [&](Scalar x) { return select(0 < x, x, x * slope); });
}

Symbolics softplus(const Site& site) {
  site.require_fit(site["beta"], site.self().dtype);
  site.require_fit(site["threshold"], site.self().dtype);
  const double beta = site.real("beta");
  const double threshold = site.real("threshold");
  return activation(site, [&](Scalar x) {
    return select(threshold < x * beta, x, call(Opcode::log1p, call(Opcode::exp, x * beta)) / beta);
  });
}

Symbolics where(const Site& site) {
  const View& condition = site.self();
  const std::span choices = std::span(site.arguments).subspan(1);
  const DType common = common_dtype(choices);
  supported_if(condition.dtype == DType::boolean, "a condition that is not bool");
  std::vector<Layout> layouts{condition.layout};
  for (const Symbolic& choice : choices) {
    site.require_fit(choice, common);
    layouts.push_back(operand_layout(site.sizes, choice, common));
  }
  return {{site.emit.compute(
      common, elementwise_layout(site.sizes, layouts), [&](const Element& element) {
        return select(element.load(condition), element.value(choices[0], common),
                      element.value(choices[1], common));
      })}};
}

Symbolics masked_fill(const Site& site) {
  const View& x = site.self();
  const View& mask = site.tensor("mask");
  supported_if(mask.dtype == DType::boolean, "a mask that is not bool");
  site.require_fit(site["value"], x.dtype);
  Layout layout =
      contiguous_layout(site.sizes, broadcast_sizes(site.sizes, x.layout.size, mask.layout.size));
  return {{site.emit.compute(x.dtype, std::move(layout), [&](const Element& element) {
    return select(element.load(mask), element.value(site["value"], x.dtype), element.load(x));
  })}};
}

using enum Domain;

constexpr auto rules = std::to_array<Rule>({
    {"add.Tensor add.Scalar sub.Tensor sub.Scalar rsub.Tensor rsub.Scalar", add_scaled},
    {"mul.Tensor mul.Scalar", multiply},
    {"div.Tensor div.Scalar div.Tensor_mode div.Scalar_mode floor_divide", divide},
    {"remainder.Tensor remainder.Scalar", binary<numeric, python_modulo>},
    {"fmod.Tensor fmod.Scalar", binary<numeric, of<Opcode::remainder>>},
    {"maximum", larger},
    {"minimum", binary<any, of<Opcode::minimum>>},
    {"atan2", binary<to_float, of<Opcode::atan2>>},
    {"pow.Tensor_Scalar", power},
    {"square", square},
    {"clamp clamp_min clamp_max hardtanh", clamp},

    {"eq.Tensor eq.Scalar", binary<predicate, of<Opcode::equal>>},
    {"ne.Tensor ne.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return !equals(x, y); }>},
    {"lt.Tensor lt.Scalar", binary<predicate, of<Opcode::less>>},
    {"le.Tensor le.Scalar", binary<predicate, of<Opcode::less_equal>>},
    {"gt.Tensor gt.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return y < x; }>},
    {"ge.Tensor ge.Scalar", binary<predicate, +[](Scalar x, Scalar y) { return y <= x; }>},
    {"logical_and", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) & truth(y); }>},
    {"logical_or", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) | truth(y); }>},
    {"logical_xor", binary<predicate, +[](Scalar x, Scalar y) { return truth(x) ^ truth(y); }>},
    {"logical_not", logical_not},
    {"isnan", is_nan},
    {"bitwise_and.Tensor bitwise_and.Scalar", binary<integral, of<Opcode::bit_and>>},
    {"bitwise_or.Tensor bitwise_or.Scalar", binary<integral, of<Opcode::bit_or>>},
    {"bitwise_xor.Tensor bitwise_xor.Scalar", binary<integral, of<Opcode::bit_xor>>},
    {"bitwise_not", bitwise_not},
    {"where.self where.ScalarSelf where.ScalarOther where.Scalar", where},
    {"masked_fill.Scalar", masked_fill},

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

    {"relu", unary<numeric, +[](Scalar x) { return maximum(x, 0); }>},
    {"silu", unary<floating, +[](Scalar x) { return x / (1 + call(Opcode::exp, -x)); }>},
    {"hardsigmoid", unary<floating, +[](Scalar x) { return relu6_of_shifted(x) / 6; }>},
    {"hardswish", unary<floating, +[](Scalar x) { return x * relu6_of_shifted(x) / 6; }>},
    {"leaky_relu", leaky_relu},
    {"softplus", softplus},
    {"gelu", gelu},
});

}  // namespace

std::span<const Rule> pointwise_rules() {
  return rules;
}

}  // namespace skew::compiler

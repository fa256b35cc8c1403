// The elementwise operators of neural networks.
#include <array>
#include <cmath>
#include <numbers>

#include "compiler/lowering/rules/elementwise.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

double parameter(const Site& site, std::string_view name) {
  site.require_fit(site[name], site.self().dtype);
  return site.real(name);
}

// For an operator on one tensor whose other arguments are numbers of the tensor's own type.
template <typename Formula>
Symbolics activation(const Site& site, const Formula& formula) {
  return elementwise(site, std::span(site.arguments).first(1), Domain::floating,
                     [&](const Element&, Operands x, DType) { return formula(x[0]); });
}

// `hardsigmoid` and `hardswish`. Eager's CUDA kernels multiply by float32's sixth, even in float64.
Symbolics hard_gate(const Site& site) {
  return activation(site, [&](Scalar x) {
    const Scalar gate = minimum(maximum(x + 3, 0), 6);
    const Scalar sixfold = site.op.name == "hardswish" ? x * gate : gate;
    return site.emit.settings().uses_gpu() ? sixfold * double{1.0F / 6} : sixfold / 6;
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
  const double slope = parameter(site, "negative_slope");
  return activation(site, [&](Scalar x) { return select(0 < x, x, x * slope); });
}

Symbolics softplus(const Site& site) {
  const double beta = parameter(site, "beta");
  const double threshold = parameter(site, "threshold");
  return activation(site, [&](Scalar x) {
    return select(threshold < x * beta, x, call(Opcode::log1p, call(Opcode::exp, x * beta)) / beta);
  });
}

Scalar exponential_unit(Scalar x, Scalar bends, double alpha, double scale, double input_scale) {
  return select(bends, call(Opcode::expm1, x * input_scale) * (alpha * scale), x * scale);
}

// With an infinite factor it shows which branch zero takes, and eager's devices differ in that.
Symbolics elu(const Site& site) {
  const double alpha = parameter(site, "alpha");
  const bool continuous = site.op.name == "celu";
  supported_if(!continuous || alpha != 0, "an alpha of zero");
  const double scale = continuous ? 1 : parameter(site, "scale");
  const double input_scale = continuous ? 1 / alpha : parameter(site, "input_scale");
  return activation(site, [&](Scalar x) {
    return exponential_unit(x, site.emit.settings().uses_gpu() ? x <= 0 : x < 0, alpha, scale,
                            input_scale);
  });
}

Scalar selu(Scalar x) {
  return exponential_unit(x, x < 0, 1.6732632423543772, 1.0507009873554805, 1);
}

Scalar mish(Scalar x) {
  return x * call(Opcode::tanh, call(Opcode::log1p, call(Opcode::exp, x)));
}

// Half-precision kernels differ in whether they round the limit first.
Symbolics shrink(const Site& site) {
  const double limit = parameter(site, "lambd");
  supported_if(limit >= 0 && std::isfinite(limit) && !is_half(site.self().dtype),
               "a negative or infinite limit, or half precision");
  return activation(site, [&](Scalar x) {
    const Scalar kept = site.op.name == "hardshrink" ? x : select(0 < x, x - limit, x + limit);
    return select(call(Opcode::absolute, x) <= limit, x.like(0), kept);
  });
}

Symbolics threshold(const Site& site) {
  const double limit = parameter(site, "threshold");
  const double value = parameter(site, "value");
  supported_if(!is_half(site.self().dtype), "half precision");
  return activation(site, [&](Scalar x) { return select(x <= limit, x.like(value), x); });
}

using enum Domain;

constexpr auto activations_table = std::to_array<Rule>({
    {"relu", unary<numeric, +[](Scalar x) { return maximum(x, 0); }>},
    {"silu", unary<floating, +[](Scalar x) { return x / (1 + call(Opcode::exp, -x)); }>},
    {"hardsigmoid hardswish", hard_gate},
    {"leaky_relu", leaky_relu},
    {"softplus", softplus},
    {"gelu", gelu},
    {"elu celu", elu},
    {"selu", unary<floating, selu>},
    {"mish", unary<floating, mish>},
    {"hardshrink softshrink", shrink},
    {"threshold", threshold},
});

}  // namespace

std::span<const Rule> activation_rules() {
  return activations_table;
}

}  // namespace skew::compiler

// Special functions, and the rarer operators that work element by element.
#include <array>

#include "generator/inputs.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

void of_two_positive(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  if (x = x != nullptr ? builder.add("cosh", {*x}) : nullptr; x != nullptr) {
    const Data positive{.fill = Fill::uniform, .range = {0.5, 3}, .seed = draw_seed(builder)};
    if (const Item* y = new_input(builder, x->dtype, {}, positive)) {
      builder.add(op, {*x, *y});
    }
  }
}

void polynomial(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::spectral)) {
    builder.add(op, {*x, builder.choices().between(0, 5)});
  }
}

constexpr auto special_table = std::to_array<Rule>({
    {"lgamma", by_schema<Kind::real>},
    {"digamma", by_schema<Kind::real>},
    {"polygamma", by_schema<Kind::real>},
    {"i0", by_schema<Kind::real>},
    {"sinc", by_schema<Kind::real>},
    {"deg2rad", by_schema<Kind::real>},
    {"rad2deg", by_schema<Kind::real>},
    {"signbit", by_schema<Kind::real>},
    {"isposinf", by_schema<Kind::real>},
    {"isneginf", by_schema<Kind::real>},
    {"special_erfcx", by_schema<Kind::real>},
    {"special_i0e", by_schema<Kind::real>},
    {"special_i1", by_schema<Kind::real>},
    {"special_i1e", by_schema<Kind::real>},
    {"special_ndtr", by_schema<Kind::real>},
    {"special_log_ndtr", by_schema<Kind::real>},
    {"special_bessel_j0", by_schema<Kind::spectral>},
    {"special_bessel_j1", by_schema<Kind::spectral>},
    {"special_spherical_bessel_j0", by_schema<Kind::spectral>},
    {"special_modified_bessel_i0", by_schema<Kind::spectral>},
    {"special_modified_bessel_i1", by_schema<Kind::spectral>},
    {"special_airy_ai", by_schema<Kind::spectral>},
    {"special_bessel_y0", on_positive},
    {"special_bessel_y1", on_positive},
    {"special_modified_bessel_k0", on_positive},
    {"special_scaled_modified_bessel_k1", on_positive},
    {"sgn", by_schema<Kind::any>},
    {"isreal", by_schema<Kind::any>},
    {"angle", by_schema<Kind::any>},
    {"conj_physical", by_schema<Kind::any>},
    {"resolve_conj", by_schema<Kind::any>},
    {"frexp.Tensor", by_schema<Kind::floating>},
    {"heaviside", by_schema<Kind::floating>},
    {"polar", by_schema<Kind::spectral>},
    {"complex", by_schema<Kind::spectral>},
    {"special_entr", on_positive},
    {"mvlgamma", on_positive},
    {"erfinv", on_unit_interval},
    {"logit", on_unit_interval},
    {"special_ndtri", on_unit_interval},
    {"isclose", binary<Kind::real>},
    {"ldexp.Tensor", binary<Kind::floating>},
    {"float_power.Tensor_Tensor", binary<Kind::floating>},
    {"logaddexp2", binary<Kind::floating>},
    {"special_xlog1py", binary<Kind::floating>},
    {"nextafter", binary<Kind::floating>},
    {"gcd", binary<Kind::integer>},
    {"lcm", binary<Kind::integer>},
    {"float_power.Tensor_Scalar", by_schema<Kind::ordered>},
    {"isin.Tensor_Scalar", by_schema<Kind::ordered>},
    {"isin.Tensor_Tensor", binary<Kind::ordered>},
    {"igamma", of_two_positive},
    {"igammac", of_two_positive},
    {"special_zeta", of_two_positive},
    {"special_chebyshev_polynomial_t.n_scalar", polynomial},
    {"special_hermite_polynomial_h.n_scalar", polynomial},
    {"special_chebyshev_polynomial_u.n_scalar", polynomial},
    {"special_shifted_chebyshev_polynomial_w.n_scalar", polynomial},
    {"special_laguerre_polynomial_l.n_scalar", polynomial},
    {"special_legendre_polynomial_p.n_scalar", polynomial},
});

}  // namespace

std::span<const Rule> special_rules() {
  return special_table;
}

}  // namespace skew

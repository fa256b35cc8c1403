// exp, tanh and erf of a float32, without a branch or a call, so that loops over them vectorise.
// Each is within 2 units in the last place. The interpreter runs them on floats and the LLVM back
// end on its own values, so the two agree bit for bit.
//
// `Math` has a type `Real`, and the operations that are used here.
#pragma once

#include <initializer_list>

#include "compiler/ir/opcode.h"

namespace skew::compiler {

constexpr bool is_approximated(Opcode opcode, DType type) {
  return type == DType::float32 &&
         (opcode == Opcode::exp || opcode == Opcode::tanh || opcode == Opcode::erf);
}

template <typename Math>
class Approximations : Math {
 public:
  using Real = Math::Real;

  explicit Approximations(Math math) : Math(math) {}

  Real apply(Opcode opcode, Real x) const {
    if (opcode == Opcode::exp) {
      return exp(x);
    }
    const Real magnitude = Math::absolute(x);
    return Math::copy_sign(opcode == Opcode::tanh ? tanh(magnitude) : erf(magnitude), x);
  }

 private:
  using Math::add, Math::constant, Math::fma, Math::if_less, Math::multiply, Math::subtract;

  // The highest power's coefficient comes first.
  Real polynomial(Real x, std::initializer_list<float> coefficients) const {
    const float* next = coefficients.begin();
    Real sum = constant(*next);
    while (++next != coefficients.end()) {
      sum = fma(sum, x, constant(*next));
    }
    return sum;
  }

  // Both pass NaN on.
  Real at_most(Real x, float top) const { return if_less(constant(top), x, constant(top), x); }
  Real at_least(Real x, float floor) const {
    return if_less(x, constant(floor), constant(floor), x);
  }

  // e^x = 2^n e^r, with |r| <= ln(2) / 2. Adding `bias` rounds to a whole n, and leaves the
  // exponent field of 2^n in the lowest bits. Two factors make up 2^n, which may itself be no
  // float.
  Real exp(Real unbounded) const {
    const Real bias = constant(0x1.8p23F + 127);
    const Real x = at_least(at_most(unbounded, 89), -104);
    const Real n = subtract(fma(x, constant(0x1.715476p0F), bias), bias);
    const Real r = fma(n, constant(0x1.05c61p-29F), fma(n, constant(-0x1.62e43p-1F), x));
    const Real series =
        polynomial(r, {1.F / 5040, 1.F / 720, 1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2, 1, 1});
    const Real half = fma(n, constant(0.5), bias);
    const Real rest = add(subtract(n, subtract(half, bias)), bias);
    return multiply(multiply(series, Math::from_exponent(half)), Math::from_exponent(rest));
  }

  // The coefficients below are least-squares fits at Chebyshev nodes. x is not negative.
  Real tanh(Real x) const {
    const Real square = multiply(x, x);
    const Real fit = polynomial(
        square, {-0.0057040439F, 0.0206378624F, -0.0537391566F, 0.133314312F, -0.333332807F});
    const Real gap = Math::divide(constant(2), add(exp(add(x, x)), constant(1)));
    return if_less(x, constant(0.625), fma(multiply(fit, square), x, x),
                   subtract(constant(1), gap));
  }

  // From 1 on, the fit is of the logarithm of erfc. Beyond 4, erf rounds to 1.
  Real erf(Real x) const {
    const Real fit =
        polynomial(multiply(x, x), {7.88249745e-05F, -0.000801885501F, 0.00518931216F,
                                    -0.0268543288F, 0.112835974F, -0.37612626F, 0.128379166F});
    const Real logarithm = polynomial(subtract(at_most(x, 4), constant(1)),
                                      {0.000185597615F, -0.00182635535F, 0.0098912837F,
                                       -0.0415009893F, -0.84311825F, -2.6389668F, -1.84960556F});
    return if_less(x, constant(1), fma(fit, x, x), subtract(constant(1), exp(logarithm)));
  }
};

}  // namespace skew::compiler

// What all elementwise operators share: promotion, broadcasting and the result's layout.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "compiler/lowering/site.h"

namespace skew::compiler {

// Which common dtypes an operator takes, and what it returns for them.
enum class Domain : uint8_t {
  any,
  numeric,  // Not bool.
  floating,
  integral,
  to_float,   // Integers and bool are computed in float32.
  predicate,  // Any, and the result is bool.
};

// Gets the operands in the common dtype's arithmetic type.
using ElementFormula = std::function<Scalar(const Element&, std::span<const Scalar>, DType common)>;

// Complex operands are left to LibTorch, with the layout predicted, if `takes_complex`.
Symbolics elementwise(const Site& site, std::span<const Symbolic> operands, Domain domain,
                      const ElementFormula& formula, bool takes_complex = false);

// The layout that eager sees for an operand. On the CPU it first copies one that needs converting;
// a GPU's kernels convert as they load.
Layout operand_layout(const Site& site, const Symbolic& operand, DType common);

using Operands = std::span<const Scalar>;
inline constexpr bool or_complex = true;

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

}  // namespace skew::compiler

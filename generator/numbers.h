// The Python numbers that a rule passes: literals, extremes, and arguments that change with the
// call.
#pragma once

#include <initializer_list>
#include <span>

#include "generator/builder.h"

namespace skew {

// A Python number to go with a tensor of this dtype.
Expr draw_scalar(Builder& builder, DType dtype);
// One of these, or a float that the program is given or has computed.
Expr draw_real(Builder& builder, std::span<const double> usual);
inline Expr draw_real(Builder& builder, std::initializer_list<double> usual) {
  return draw_real(builder, std::span(usual));
}

}  // namespace skew

// The functions that kernels call. Both back ends use these very ones, so they agree bit for bit.
#pragma once

#include "compiler/ir/opcode.h"

namespace skew::compiler {

// A function of one argument ignores the second. float32 results are rounded from these.
using MathFunction = double (*)(double, double);

// For `remainder`, and the opcodes from `absolute` on.
MathFunction math_function(Opcode opcode);

// Takes their place where `is_approximated` says so.
float approximated(Opcode opcode, float x);

// Between a half-precision dtype's bits and the value that they stand for.
double widen_half(int64_t dtype, int64_t bits);
int64_t narrow_to_half(int64_t dtype, double value);

}  // namespace skew::compiler

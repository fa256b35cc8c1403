// The scalar operations of formulas and loops.
//
// Arithmetic has three types: int64, float32 and float64. Every other dtype exists only in memory
// and as the goal of a cast, which wraps or rounds as that dtype would. A truth value is an int64 0
// or 1.
#pragma once

#include <cstdint>

#include "graph/value/dtype.h"

namespace skew::compiler {

enum class Opcode : uint8_t {
  constant,     // The immediate's bits: an int64 or a double.
  size,         // In a formula, a Size; in a loop, the symbol that the immediate names.
  block_size,   // Loops only: the kernel's constant that the immediate numbers.
  load,         // From the buffer that the immediate names.
  store,        // Loops only: (position, value).
  assign,       // Loops only: overwrites its result, which is an accumulator.
  reduce,       // Formulas only.
  check_index,  // (index, bound): the index, if 0 <= index < bound. Otherwise the kernel fails.
  // These eight are for the loops of one GPU thread. A vector holds `width` elements as memory
  // does.
  thread_index,
  block_index,
  load_vector,    // (position, width), from the buffer that the immediate names.
  new_vector,     // (width)
  get_element,    // (vector, number)
  set_element,    // (vector, number, value)
  store_vector,   // (position, vector)
  combine_lanes,  // (value, lanes, their distance in threads), by the immediate's Opcode.
  cast,
  select,
  add,
  subtract,
  multiply,
  divide,        // Integers are truncated. An integer divided by zero gives zero.
  floor_divide,  // Integers only.
  remainder,     // With the sign of the dividend.
  minimum,       // These two pass NaN on.
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,  // These two take their count modulo 64.
  shift_right,
  equal,
  less,
  less_equal,
  negate,
  // From here on, floating types only.
  absolute,
  square_root,
  floor,
  ceil,
  trunc,
  round,  // Ties go to even.
  // From here on, calls of the C library.
  exp,
  expm1,
  log,
  log1p,
  sin,
  cos,
  tan,
  atan,
  tanh,
  erf,
  erfc,
  exp2,
  log2,
  log10,
  asin,
  acos,
  sinh,
  cosh,
  asinh,
  acosh,
  atanh,
  copy_sign,
  pow,
  atan2,
  hypot,
};

inline constexpr auto opcode_names = names_of<Opcode>(
    "opcode", "constant", "size", "block_size", "load", "store", "assign", "reduce", "check_index",
    "thread_index", "block_index", "load_vector", "new_vector", "get_element", "set_element",
    "store_vector", "combine_lanes", "cast", "select", "add", "subtract", "multiply", "divide",
    "floor_divide", "remainder", "minimum", "maximum", "and", "or", "xor", "shift_left",
    "shift_right", "equal", "less", "less_equal", "negate", "absolute", "square_root", "floor",
    "ceil", "trunc", "round", "exp", "expm1", "log", "log1p", "sin", "cos", "tan", "atan", "tanh",
    "erf", "erfc", "exp2", "log2", "log10", "asin", "acos", "sinh", "cosh", "asinh", "acosh",
    "atanh", "copy_sign", "pow", "atan2", "hypot");

constexpr bool is_library_function(Opcode opcode) {
  return opcode >= Opcode::exp;
}

constexpr bool compares(Opcode opcode) {
  return opcode >= Opcode::equal && opcode <= Opcode::less_equal;
}

// The type in which a real dtype is computed.
constexpr DType arithmetic_type(DType dtype) {
  if (is_integral(dtype)) {
    return DType::int64;
  }
  return dtype == DType::float64 ? dtype : DType::float32;
}

}  // namespace skew::compiler

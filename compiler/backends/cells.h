// What each opcode means, on the contents of registers. The interpreter runs on these, and constant
// folding uses them too. They are inline for the interpreter's sake.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "compiler/backends/approximations.h"
#include "compiler/backends/math.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {

// A register: an int64, or a double's bits. A float32 is held as the double of equal value.
using Cell = int64_t;

inline double real(Cell cell) {
  return std::bit_cast<double>(cell);
}

inline Cell cell_of(DType type, double value) {
  return std::bit_cast<Cell>(type == DType::float32 ? static_cast<float>(value) : value);
}

// Overflow wraps round, and no division traps.
inline Cell on_integers(Opcode opcode, int64_t x, int64_t y) {
  const auto left = static_cast<uint64_t>(x);
  const auto right = static_cast<uint64_t>(y);
  const bool trivial_divisor = y == 0 || y == -1;
  switch (opcode) {
    case Opcode::add:
      return static_cast<Cell>(left + right);
    case Opcode::subtract:
      return static_cast<Cell>(left - right);
    case Opcode::multiply:
      return static_cast<Cell>(left * right);
    case Opcode::negate:
      return static_cast<Cell>(-left);
    case Opcode::divide:
      return trivial_divisor ? static_cast<Cell>(left * right) : x / y;
    case Opcode::floor_divide:
      return trivial_divisor ? static_cast<Cell>(left * right) : floor_quotient(x, y);
    case Opcode::remainder:
      return trivial_divisor ? 0 : x % y;
    case Opcode::minimum:
      return std::min(x, y);
    case Opcode::maximum:
      return std::max(x, y);
    case Opcode::bit_and:
      return static_cast<Cell>(left & right);
    case Opcode::bit_or:
      return static_cast<Cell>(left | right);
    case Opcode::bit_xor:
      return static_cast<Cell>(left ^ right);
    case Opcode::shift_left:
      return static_cast<Cell>(left << (right % 64));
    case Opcode::shift_right:
      return x >> (right % 64);
    case Opcode::equal:
      return static_cast<Cell>(x == y);
    case Opcode::less:
      return static_cast<Cell>(x < y);
    default:
      return static_cast<Cell>(x <= y);
  }
}

// A double has more than twice a float's digits, so rounding twice changes no basic operation.
inline Cell on_reals(Opcode opcode, DType type, double x, double y) {
  switch (opcode) {
    case Opcode::add:
      return cell_of(type, x + y);
    case Opcode::subtract:
      return cell_of(type, x - y);
    case Opcode::multiply:
      return cell_of(type, x * y);
    case Opcode::divide:
      return cell_of(type, x / y);
    case Opcode::negate:
      return cell_of(type, -x);
    case Opcode::minimum:
      return cell_of(type, x < y || std::isnan(x) ? x : y);
    case Opcode::maximum:
      return cell_of(type, x > y || std::isnan(x) ? x : y);
    case Opcode::equal:
      return static_cast<Cell>(x == y);
    case Opcode::less:
      return static_cast<Cell>(x < y);
    case Opcode::less_equal:
      return static_cast<Cell>(x <= y);
    default:
      return cell_of(type, is_approximated(opcode, type)
                               ? approximated(opcode, static_cast<float>(x))
                               : math_function(opcode)(x, y));
  }
}

inline Cell read_cell(DType dtype, const std::byte* element) {
  return is_integral(dtype) ? read_integer(dtype, element)
                            : std::bit_cast<Cell>(read_floating(dtype, element));
}

inline void write_cell(DType dtype, std::byte* element, Cell cell) {
  if (is_integral(dtype)) {
    write_integer(dtype, element, cell);
  } else {
    write_floating(dtype, element, real(cell));
  }
}

// A float that no int64 holds saturates, and NaN becomes zero.
inline int64_t truncated(double value) {
  using Limits = std::numeric_limits<int64_t>;
  if (std::abs(value) >= 0x1p63) {
    return value < 0 ? Limits::min() : Limits::max();
  }
  return std::isnan(value) ? 0 : static_cast<int64_t>(value);
}

inline Cell cast(Cell cell, bool from_integer, DType to) {
  if (from_integer && !is_integral(to)) {
    cell = std::bit_cast<Cell>(to == DType::float64 ? static_cast<double>(cell)
                                                    : static_cast<float>(cell));
  } else if (!from_integer && is_integral(to)) {
    cell = to == DType::boolean ? static_cast<Cell>(real(cell) != 0) : truncated(real(cell));
  }
  std::array<std::byte, sizeof(Cell)> stored{};
  write_cell(to, stored.data(), cell);
  return read_cell(to, stored.data());
}

// For the opcodes from `add` on.
inline Cell arithmetic(Opcode opcode, DType type, bool integers, Cell x, Cell y) {
  return integers ? on_integers(opcode, x, y) : on_reals(opcode, type, real(x), real(y));
}

}  // namespace skew::compiler

#include "compiler/backends/math.h"

#include <array>
#include <bit>
#include <cmath>

#include "compiler/backends/approximations.h"

namespace skew::compiler {
namespace {

// In the order of the opcodes, from `absolute` on.
constexpr auto functions = std::to_array<MathFunction>({
    [](double x, double) { return std::abs(x); },
    [](double x, double) { return std::sqrt(x); },
    [](double x, double) { return std::floor(x); },
    [](double x, double) { return std::ceil(x); },
    [](double x, double) { return std::trunc(x); },
    [](double x, double) { return std::nearbyint(x); },
    [](double x, double) { return std::exp(x); },
    [](double x, double) { return std::expm1(x); },
    [](double x, double) { return std::log(x); },
    [](double x, double) { return std::log1p(x); },
    [](double x, double) { return std::sin(x); },
    [](double x, double) { return std::cos(x); },
    [](double x, double) { return std::tan(x); },
    [](double x, double) { return std::atan(x); },
    [](double x, double) { return std::tanh(x); },
    [](double x, double) { return std::erf(x); },
    [](double x, double) { return std::erfc(x); },
    [](double x, double) { return std::exp2(x); },
    [](double x, double) { return std::log2(x); },
    [](double x, double) { return std::log10(x); },
    [](double x, double) { return std::asin(x); },
    [](double x, double) { return std::acos(x); },
    [](double x, double) { return std::sinh(x); },
    [](double x, double) { return std::cosh(x); },
    [](double x, double) { return std::asinh(x); },
    [](double x, double) { return std::acosh(x); },
    [](double x, double) { return std::atanh(x); },
    [](double x, double y) { return std::copysign(x, y); },
    [](double x, double y) { return std::pow(x, y); },
    [](double x, double y) { return std::atan2(x, y); },
    [](double x, double y) { return std::hypot(x, y); },
});
static_assert(functions.size() ==
              opcode_names.names.size() - static_cast<size_t>(Opcode::absolute));

struct Floats {
  using Real = float;
  static float constant(float value) { return value; }
  static float add(float x, float y) { return x + y; }
  static float subtract(float x, float y) { return x - y; }
  static float multiply(float x, float y) { return x * y; }
  static float divide(float x, float y) { return x / y; }
  static float fma(float x, float y, float z) { return std::fma(x, y, z); }
  static float absolute(float x) { return std::abs(x); }
  static float copy_sign(float x, float y) { return std::copysign(x, y); }
  static float if_less(float x, float y, float then, float otherwise) {
    return x < y ? then : otherwise;
  }
  static float from_exponent(float x) {
    return std::bit_cast<float>(std::bit_cast<uint32_t>(x) << 23U);
  }
};

using HalfBytes = std::array<std::byte, 2>;

}  // namespace

MathFunction math_function(Opcode opcode) {
  if (opcode == Opcode::remainder) {
    return [](double x, double y) { return std::fmod(x, y); };
  }
  return functions[static_cast<size_t>(opcode) - static_cast<size_t>(Opcode::absolute)];
}

float approximated(Opcode opcode, float x) {
  return Approximations(Floats()).apply(opcode, x);
}

double widen_half(int64_t dtype, int64_t bits) {
  return read_floating(static_cast<DType>(dtype),
                       std::bit_cast<HalfBytes>(static_cast<uint16_t>(bits)).data());
}

int64_t narrow_to_half(int64_t dtype, double value) {
  HalfBytes bytes{};
  write_floating(static_cast<DType>(dtype), bytes.data(), value);
  return std::bit_cast<uint16_t>(bytes);
}

}  // namespace skew::compiler

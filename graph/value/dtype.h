// Element types, and reading and writing one element of any of them.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/names.h"

namespace skew {

enum class DType : uint8_t {
  boolean,
  uint8,
  int8,
  int16,
  int32,
  int64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128,
};

inline constexpr auto dtype_names =
    names_of<DType>("dtype", "bool", "uint8", "int8", "int16", "int32", "int64", "float16",
                    "bfloat16", "float32", "float64", "complex64", "complex128");

// Takes PyTorch's other names too: "torch.float32", "float", "long".
std::optional<DType> find_dtype(std::string_view name);

constexpr bool is_complex(DType dtype) {
  return dtype >= DType::complex64;
}
constexpr bool is_floating(DType dtype) {
  return dtype >= DType::float16 && dtype <= DType::float64;
}
constexpr bool is_half(DType dtype) {
  return dtype == DType::float16 || dtype == DType::bfloat16;
}
// An integer type or bool.
constexpr bool is_integral(DType dtype) {
  return dtype <= DType::int64;
}

int64_t element_bytes(DType dtype);
DType real_dtype(DType dtype);      // Of a complex number's parts; other types are returned as is.
DType complex_dtype(DType dtype);   // With parts at least as precise as `dtype`.
int significand_bits(DType dtype);  // Of a floating or complex type, the hidden bit included.

struct IntegerRange {
  int64_t lowest;
  int64_t highest;
};
IntegerRange integer_range(DType dtype);

// For integral types. Writing wraps round; to bool, all but zero is true.
int64_t read_integer(DType dtype, const std::byte* element);
void write_integer(DType dtype, std::byte* element, int64_t value);

// For floating types. The half types are rounded by way of float32, as LibTorch does.
double read_floating(DType dtype, const std::byte* element);
void write_floating(DType dtype, std::byte* element, double value);

// For every type; an int64 beyond 2^53 is rounded.
std::complex<double> read_number(DType dtype, const std::byte* element);

}  // namespace skew

// Whatever an operator takes or returns, with Python's distinctions: 2, 2.0 and True differ.
#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/names.h"
#include "graph/value/dtype.h"
#include "graph/value/tensor.h"

namespace skew {

using None = std::monostate;

// Memory formats, in ATen's order, and the one layout.
enum class Keyword : uint8_t {
  contiguous_format,
  preserve_format,
  channels_last,
  channels_last_3d,
  strided,
};
inline constexpr auto keyword_names =
    names_of<Keyword>("memory format", "contiguous_format", "preserve_format", "channels_last",
                      "channels_last_3d", "strided");

struct Value;
using Values = std::vector<Value>;

struct Value {
  std::variant<None, bool, int64_t, double, std::complex<double>, std::string, DType, Keyword,
               Tensor, Values>
      data;

  Value() = default;
  Value(bool value) : data(value) {}
  Value(int value) : data(int64_t{value}) {}
  Value(int64_t value) : data(value) {}
  Value(double value) : data(value) {}
  Value(std::complex<double> value) : data(value) {}
  Value(std::string value) : data(std::move(value)) {}
  Value(const char* value) : data(std::string(value)) {}
  Value(DType value) : data(value) {}
  Value(Keyword value) : data(value) {}
  Value(Tensor value) : data(std::move(value)) {}
  Value(Values value) : data(std::move(value)) {}

  template <typename Type>
  bool is() const {
    return std::holds_alternative<Type>(data);
  }
  template <typename Type>
  const Type& as() const {
    return std::get<Type>(data);
  }
  template <typename Type>
  const Type* get() const {
    return std::get_if<Type>(&data);
  }

  bool is_integral() const { return is<int64_t>() || is<bool>(); }
  bool is_real() const { return is_integral() || is<double>(); }
  bool is_number() const { return is_real() || is<std::complex<double>>(); }

  // Python's implicit conversions. They throw a ProgramError where Python raises a TypeError.
  int64_t to_integer() const;
  double to_real() const;
  std::complex<double> to_complex() const;
  bool to_bool() const;

  // Floats are equal when their bits are: NaN equals itself, and the zeros differ.
  bool operator==(const Value& other) const;
};

// The shortest text that reads back as `number`, always with a point or an exponent if finite.
std::string real_text(double number);

// As a case file spells it.
std::string to_text(const Value& value);

Value read_element(DType dtype, const std::byte* element);
void write_element(DType dtype, std::byte* element, const Value& value);

// The tensors among `values`, those in lists too.
std::vector<Tensor> tensors_in(const Values& values);

}  // namespace skew

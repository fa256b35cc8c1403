#include "graph/value/value.h"

#include <bit>
#include <cmath>

#include "base/algorithm.h"
#include "base/error.h"
#include "base/text.h"

namespace skew {

int64_t Value::to_integer() const {
  if (!is_integral()) {
    throw ProgramError(formatted("expected an integer, not {}", to_text(*this)));
  }
  return is<bool>() ? static_cast<int64_t>(as<bool>()) : as<int64_t>();
}

double Value::to_real() const {
  if (!is_real()) {
    throw ProgramError(formatted("expected a real number, not {}", to_text(*this)));
  }
  return is<double>() ? as<double>() : static_cast<double>(to_integer());
}

std::complex<double> Value::to_complex() const {
  return is<std::complex<double>>() ? as<std::complex<double>>() : to_real();
}

bool Value::to_bool() const {
  return to_complex() != 0.0;
}

bool Value::operator==(const Value& other) const {
  // Text keeps the sign of a zero, and not that of a NaN.
  const auto same = [](double left, double right) {
    return std::bit_cast<uint64_t>(left) == std::bit_cast<uint64_t>(right) ||
           (std::isnan(left) && std::isnan(right));
  };
  if (data.index() == other.data.index() && (is<double>() || is<std::complex<double>>())) {
    return same(to_complex().real(), other.to_complex().real()) &&
           same(to_complex().imag(), other.to_complex().imag());
  }
  return data == other.data;
}

std::string real_text(double number) {
  if (std::isnan(number)) {
    return "nan";
  }
  std::string text = formatted("{}", number);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string to_text(const Value& value) {
  return std::visit(
      Overloaded{
          [](None) -> std::string { return "None"; },
          [](bool truth) -> std::string { return truth ? "True" : "False"; },
          [](int64_t number) { return std::to_string(number); },
          [](double number) { return real_text(number); },
          [](std::complex<double> number) {
            return formatted("complex({}, {})", real_text(number.real()), real_text(number.imag()));
          },
          [](const std::string& text) { return in_quotes(text); },
          [](DType dtype) { return std::string(dtype_names[dtype]); },
          [](Keyword keyword) { return std::string(keyword_names[keyword]); },
          [](const Tensor& tensor) {
            return formatted("{}{}", dtype_names[tensor.dtype()], bracketed(tensor.size()));
          },
          [](const Values& items) { return formatted("[{}]", join(items, ", ", to_text)); },
      },
      value.data);
}

Value read_element(DType dtype, const std::byte* element) {
  if (dtype == DType::boolean) {
    return read_integer(dtype, element) != 0;
  }
  if (is_integral(dtype)) {
    return read_integer(dtype, element);
  }
  return is_floating(dtype) ? Value(read_floating(dtype, element)) : read_number(dtype, element);
}

void write_element(DType dtype, std::byte* element, const Value& value) {
  if (is_integral(dtype)) {
    write_integer(dtype, element, value.to_integer());
  } else if (is_floating(dtype)) {
    write_floating(dtype, element, value.to_real());
  } else {
    const DType part = real_dtype(dtype);
    write_floating(part, element, value.to_complex().real());
    write_floating(part, element + element_bytes(part), value.to_complex().imag());
  }
}

std::vector<Tensor> tensors_in(const Values& values) {
  std::vector<Tensor> tensors;
  for (const Value& value : values) {
    if (const auto* tensor = value.get<Tensor>()) {
      tensors.push_back(*tensor);
    } else if (const auto* items = value.get<Values>()) {
      append(tensors, tensors_in(*items));
    }
  }
  return tensors;
}

}  // namespace skew

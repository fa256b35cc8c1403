#include "graph/value/dtype.h"

#include <array>
#include <cstring>
#include <limits>
#include <utility>

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

namespace skew {
namespace {

template <typename Stored>
Stored load(const std::byte* element) {
  Stored value;
  std::memcpy(static_cast<void*>(&value), element, sizeof value);
  return value;
}

template <typename Stored>
void store(std::byte* element, Stored value) {
  std::memcpy(element, &value, sizeof value);
}

template <typename Integer>
IntegerRange range_of() {
  return {std::numeric_limits<Integer>::min(), std::numeric_limits<Integer>::max()};
}

}  // namespace

std::optional<DType> find_dtype(std::string_view name) {
  constexpr std::string_view prefix = "torch.";
  constexpr std::array<std::pair<std::string_view, DType>, 8> other_names{{
      {"short", DType::int16},
      {"int", DType::int32},
      {"long", DType::int64},
      {"half", DType::float16},
      {"float", DType::float32},
      {"double", DType::float64},
      {"cfloat", DType::complex64},
      {"cdouble", DType::complex128},
  }};
  if (name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  }
  for (const auto& [other, dtype] : other_names) {
    if (other == name) {
      return dtype;
    }
  }
  return dtype_names.find(name);
}

int64_t element_bytes(DType dtype) {
  constexpr std::array<int64_t, 12> bytes{1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return bytes[static_cast<size_t>(dtype)];
}

DType real_dtype(DType dtype) {
  if (!is_complex(dtype)) {
    return dtype;
  }
  return dtype == DType::complex64 ? DType::float32 : DType::float64;
}

DType complex_dtype(DType dtype) {
  return real_dtype(dtype) == DType::float64 ? DType::complex128 : DType::complex64;
}

int significand_bits(DType dtype) {
  switch (real_dtype(dtype)) {
    case DType::bfloat16:
      return 8;
    case DType::float16:
      return 11;
    case DType::float32:
      return 24;
    default:
      return 53;
  }
}

IntegerRange integer_range(DType dtype) {
  switch (dtype) {
    case DType::boolean:
      return {0, 1};
    case DType::uint8:
      return range_of<uint8_t>();
    case DType::int8:
      return range_of<int8_t>();
    case DType::int16:
      return range_of<int16_t>();
    case DType::int32:
      return range_of<int32_t>();
    default:
      return range_of<int64_t>();
  }
}

int64_t read_integer(DType dtype, const std::byte* element) {
  switch (dtype) {
    case DType::boolean:
      return load<uint8_t>(element) != 0 ? 1 : 0;
    case DType::uint8:
      return load<uint8_t>(element);
    case DType::int8:
      return load<int8_t>(element);
    case DType::int16:
      return load<int16_t>(element);
    case DType::int32:
      return load<int32_t>(element);
    default:
      return load<int64_t>(element);
  }
}

void write_integer(DType dtype, std::byte* element, int64_t value) {
  switch (element_bytes(dtype)) {
    case 1:
      store(element, static_cast<uint8_t>(dtype == DType::boolean && value != 0 ? 1 : value));
      break;
    case 2:
      store(element, static_cast<int16_t>(value));
      break;
    case 4:
      store(element, static_cast<int32_t>(value));
      break;
    default:
      store(element, value);
  }
}

double read_floating(DType dtype, const std::byte* element) {
  switch (dtype) {
    case DType::float16:
      return static_cast<float>(load<c10::Half>(element));
    case DType::bfloat16:
      return static_cast<float>(load<c10::BFloat16>(element));
    case DType::float32:
      return load<float>(element);
    default:
      return load<double>(element);
  }
}

void write_floating(DType dtype, std::byte* element, double value) {
  switch (dtype) {
    case DType::float16:
      store(element, c10::Half(static_cast<float>(value)));
      break;
    case DType::bfloat16:
      store(element, c10::BFloat16(static_cast<float>(value)));
      break;
    case DType::float32:
      store(element, static_cast<float>(value));
      break;
    default:
      store(element, value);
  }
}

std::complex<double> read_number(DType dtype, const std::byte* element) {
  if (is_integral(dtype)) {
    return static_cast<double>(read_integer(dtype, element));
  }
  if (is_floating(dtype)) {
    return read_floating(dtype, element);
  }
  const DType part = real_dtype(dtype);
  return {read_floating(part, element), read_floating(part, element + element_bytes(part))};
}

}  // namespace skew

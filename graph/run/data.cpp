#include "graph/run/data.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace skew {
namespace {

constexpr double widest_range = 1e9;

uint32_t word(uint32_t index, uint32_t seed, uint32_t stream) {
  uint32_t hash = (index * 0x9e3779b1U) + (seed * 0x85ebca6bU) + (stream * 0x27d4eb2fU);
  hash = (hash ^ (hash >> 16U)) * 0x45d9f3bU;
  hash = (hash ^ (hash >> 16U)) * 0x45d9f3bU;
  return hash ^ (hash >> 16U);
}

// The sum of four uniform numbers, scaled to variance 1: bell-shaped, and free of libm.
double normal(uint32_t index, uint32_t seed) {
  const uint32_t first = word(index, seed, 0);
  const uint32_t second = word(index, seed, 1);
  const uint32_t sum = (first >> 16U) + (first & 0xffffU) + (second >> 16U) + (second & 0xffffU);
  return ((sum / 65536.0) - 2) * std::numbers::sqrt3;
}

double number_at(const Recipe& recipe, uint32_t index, bool floating) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array<double, 6> special{
      0, 1, -1, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
  const double width = recipe.highest - recipe.lowest;
  switch (recipe.fill) {
    case Fill::zeros:
      return 0;
    case Fill::ones:
      return 1;
    case Fill::arange:
      return index;
    case Fill::integers:
    case Fill::quarters: {
      const double steps = recipe.fill == Fill::integers ? 1 : 4;
      const uint64_t step =
          word(index, recipe.seed, 0) % (static_cast<uint64_t>(width * steps) + 1);
      return recipe.lowest + (static_cast<double>(step) / steps);
    }
    case Fill::uniform:
      return recipe.lowest + (word(index, recipe.seed, 0) / 0x1p32 * width);
    default:
      if (recipe.fill == Fill::special && floating) {
        if (const uint32_t draw = word(index, recipe.seed, 2) % 48; draw < special.size()) {
          return special[draw];
        }
      }
      return normal(index, recipe.seed);
  }
}

void check_value(const Value& value, DType dtype) {
  bool fits = is_complex(dtype) || value.is_real();
  if (is_integral(dtype)) {
    const IntegerRange range = integer_range(dtype);
    fits = value.is_integral() && value.to_integer() >= range.lowest &&
           value.to_integer() <= range.highest;
  }
  if (!fits) {
    throw ProgramError(
        formatted("{} cannot hold the value {}", dtype_names[dtype], to_text(value)));
  }
}

}  // namespace

Recipe recipe_of(const Data& data, DType dtype, const Scope& symbols) {
  const bool uniform = data.fill == Fill::uniform;
  Recipe recipe{.fill = data.fill,
                .lowest = uniform ? 0.0 : -4.0,
                .highest = uniform ? 1.0 : 4.0,
                .seed = static_cast<uint32_t>(evaluate(data.seed, symbols).to_integer()),
                .values = &data.values};
  if (!data.range.empty()) {
    recipe.lowest = evaluate(data.range[0], symbols).to_real();
    recipe.highest = evaluate(data.range[1], symbols).to_real();
    const bool valid = -widest_range <= recipe.lowest && recipe.lowest <= recipe.highest &&
                       recipe.highest <= widest_range;
    if (!valid) {
      throw ProgramError("a range must rise, and lie within 1e9 of zero");
    }
  }
  for (const Value& value : data.values) {
    check_value(value, dtype);
  }
  return recipe;
}

void fill_storage(const Recipe& recipe, DType dtype, std::span<std::byte> storage) {
  if (recipe.fill == Fill::values) {
    for (size_t i = 0; i < recipe.values->size(); ++i) {
      write_element(dtype, &storage[i * element_bytes(dtype)], (*recipe.values)[i]);
    }
    return;
  }
  const DType part = real_dtype(dtype);
  const size_t bytes = element_bytes(part);
  for (uint32_t i = 0; i < storage.size() / bytes; ++i) {
    const double number = number_at(recipe, i, is_floating(part));
    std::byte* element = &storage[i * bytes];
    if (is_floating(part)) {
      write_floating(part, element, number);
    } else if (part == DType::boolean) {
      write_integer(part, element, number > 0 ? 1 : 0);
    } else {
      write_integer(part, element, static_cast<int64_t>(std::floor(number)));
    }
  }
}

Data data_of(std::span<const std::byte> storage, DType dtype) {
  Data data{.fill = Fill::values};
  const size_t bytes = element_bytes(dtype);
  for (size_t at = 0; at + bytes <= storage.size(); at += bytes) {
    data.values.push_back(read_element(dtype, &storage[at]));
  }
  return data;
}

}  // namespace skew

// Conversions between dtypes, by value and bit for bit.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

DType draw_any_dtype(Builder& builder) {
  return builder.choices().percent(35)
             ? builder.floating()
             : builder.choices().pick({DType::float32, DType::float64, DType::int64, DType::int32,
                                       DType::boolean, DType::float16, DType::bfloat16,
                                       DType::uint8, DType::int8, DType::int16, DType::complex64});
}

void convert(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real)) {
    builder.add(op, {*x, draw_any_dtype(builder)});
  }
}

// Compilers like to drop the two, which is wrong where the first loses something.
void there_and_back(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real);
  if (const Item* there = x != nullptr ? builder.add(op, {*x, draw_any_dtype(builder)}) : nullptr) {
    builder.add(op, {*there, x->dtype});
  }
}

void like_another(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real);
  const DType dtype = draw_dtype(builder, Kind::real);
  if (const Item* other = x != nullptr ? operand_sized(builder, dtype, {}) : nullptr) {
    builder.add(op, {*x, *other});
  }
}

// To another width, the last dimension must be contiguous.
void reinterpret(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, choices.pick({Kind::ordered, Kind::integer}));
  const DType dtype = choices.pick({DType::int32, DType::int32, DType::int64, DType::int16,
                                    DType::uint8, DType::int8, DType::float32, DType::float16});
  if (x != nullptr && builder.add(op, {*x, dtype}) == nullptr) {
    if (x = builder.add("contiguous", {*x}); x != nullptr) {
      builder.add(op, {*x, dtype});
    }
  }
}

void pairs_as_complex(Builder& builder, const Operator& op) {
  Extents sizes = draw_extents(builder, builder.choices().below(4));
  sizes.push_back(builder.constant(2));
  if (const Item* x = operand_sized(builder, DType::float32, sizes)) {
    builder.add(op, {*x});
  }
}

constexpr auto casts_table = std::to_array<Rule>({
    {"to.dtype", convert},
    {"to.dtype", convert},
    {"to.dtype", convert},
    {"to.dtype", there_and_back},
    {"type_as", like_another},
    {"view.dtype", reinterpret},
    {"view.dtype", reinterpret},
    {"view_as_complex", pairs_as_complex},
});

}  // namespace

std::span<const Rule> cast_rules() {
  return casts_table;
}

}  // namespace skew

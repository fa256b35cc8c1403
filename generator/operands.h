// Finding or making the operands that a rule needs. Those that return a pointer give null when the
// case has no room left.
#pragma once

#include <cstdint>
#include <optional>

#include "generator/builder.h"

namespace skew {

enum class Kind : uint8_t {
  any,
  real,     // Anything but complex.
  ordered,  // Floating or integer.
  floating,
  inexact,   // Floating or complex.
  spectral,  // float32 or float64, which the FFTs take.
  complex,
  integral,  // Integer or bool.
  integer,
  boolean,
};

bool is_of_kind(DType dtype, Kind kind);
DType draw_dtype(Builder& builder, Kind kind);

// A recent tensor of the graph or, now and then, a new input.
const Item* operand(Builder& builder, Kind kind, size_t lowest_wanted = 0,
                    size_t highest_wanted = 5);

// The item, if any, after checks that tie its sizes to those of these that are unbacked.
const Item* tied(Builder& builder, const Item* item, const Extents& sizes);
// A tensor with these sizes, tied to them.
const Item* operand_sized(Builder& builder, DType dtype, const Extents& sizes);

// Sizes that broadcast to `sizes`.
Extents broadcastable(Builder& builder, Extents sizes);

// The item's sizes, in terms that do not name it. None at all if one of them is unbacked.
Extents backed_extents(Builder& builder, const Item& item);

// A bool tensor that broadcasts to `like`, often computed from it.
const Item* mask_for(Builder& builder, const Item& like);

// A new input of integers from `lowest` to `highest`.
const Item* integer_input(Builder& builder, const Extents& sizes, int64_t lowest,
                          const Extent& highest, DType dtype = DType::int64);

// Whether an operator counts negative indices from the end.
enum class Wraps : uint8_t { no, yes };

// A new input of indices into a dimension of this length.
const Item* index_input(Builder& builder, const Extents& sizes, Extent length, Wraps wraps);
// The same, with no index twice along `dim`.
const Item* distinct_indices(Builder& builder, const Ints& sizes, size_t dim, int64_t length);

// Mostly small; sometimes 1, around a vector's width, different in each call or, if allowed, 0.
Extent draw_extent(Builder& builder, int64_t most = 70);
Extents draw_extents(Builder& builder, size_t rank);

// A dimension of a tensor of this rank, counted from either end.
int64_t draw_dim(Builder& builder, size_t rank);
// Between one and `most` different ones.
Ints draw_dims(Builder& builder, size_t rank, size_t most = 5);
// A dimension that is out of range on purpose wraps round.
size_t from_front(int64_t dim, size_t rank);

Expr list_of(const Extents& extents);

}  // namespace skew

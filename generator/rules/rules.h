// The generator's operators, a row each. A rule only proposes arguments: running decides.
//
// A rule must draw its choices in a fixed order. C++ leaves open the order of a function's
// arguments and of an operator's operands, though not of a braced list, so each statement draws in
// one place.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "generator/builder.h"
#include "generator/operands.h"
#include "generator/schema.h"

namespace skew {

struct Rule {
  std::string_view op;  // A public operator, with its overload.
  void (*propose)(Builder& builder, const Operator& op);
};

// The rule for most operators: one tensor of this kind and rank, and the rest from the schema.
template <Kind Of, size_t LowestRank = 0, size_t HighestRank = 5>
void by_schema(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of, LowestRank, HighestRank)) {
    add_by_schema(builder, op, *x);
  }
}

// A result is too large only once it has been computed, so no rule squares a longer side.
inline constexpr int64_t longest_squared = 100;

// For operators whose result grows with the square of a side.
template <Kind Of, size_t LowestRank, size_t HighestRank>
void squaring(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Of, LowestRank, HighestRank);
  const auto is_short = [](const Extent& size) { return size.most() <= longest_squared; };
  if (x != nullptr && std::ranges::all_of(builder.extents(*x), is_short)) {
    add_by_schema(builder, op, *x);
  }
}

// By schema too, with a second operand that broadcasts, or now and then a number if Python takes
// one.
void add_binary(Builder& builder, const Operator& op, Kind kind);
template <Kind Of>
void binary(Builder& builder, const Operator& op) {
  add_binary(builder, op, Of);
}

// For functions that would otherwise give little but NaN: from 0 or 1 upwards, and from -1 or 0
// to 1.
void on_positive(Builder& builder, const Operator& op);
void on_unit_interval(Builder& builder, const Operator& op);

// Often adds a view, which is then the likeliest operand of the next node.
void perhaps_view(Builder& builder);

// The overload that writes to `out`. Null unless Python's function takes that argument.
const Operator* out_twin_of(const Operator& op);
// Has the last node write to another tensor, if that can be done.
void redirect_to_out(Builder& builder);

std::span<const Rule> pointwise_rules();
std::span<const Rule> reduction_rules();
std::span<const Rule> view_rules();
std::span<const Rule> copy_rules();
std::span<const Rule> matmul_rules();
std::span<const Rule> attention_rules();
std::span<const Rule> fft_rules();
std::span<const Rule> strided_rules();
std::span<const Rule> unbacked_rules();
std::span<const Rule> write_rules();
std::span<const Rule> structure_rules();
std::span<const Rule> special_rules();
std::span<const Rule> list_rules();
std::span<const Rule> constructor_rules();
std::span<const Rule> cast_rules();
std::span<const Rule> indexing_rules();
std::span<const Rule> linalg_rules();
std::span<const Rule> layer_rules();
std::span<const Rule> spatial_rules();
std::span<const Rule> loss_rules();
std::span<const Rule> motif_rules();
std::span<const Rule> model_rules();
std::span<const Rule> kernel_rules();

}  // namespace skew

// The generator's operators, a row each. A rule only proposes arguments: running decides.
//
// A rule must draw its choices in a fixed order. C++ leaves open the order of a function's
// arguments and of an operator's operands, though not of a braced list, so each statement draws in
// one place.
#pragma once

#include <span>
#include <string_view>

#include "generator/builder.h"
#include "generator/operands.h"

namespace skew {

struct Rule {
  std::string_view op;  // A public operator, with its overload.
  void (*propose)(Builder& builder, const Operator& op);
};

// The rule for an operator that needs one tensor and nothing else.
template <Kind Of, size_t LowestRank = 0, size_t HighestRank = 5>
void unary(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of, LowestRank, HighestRank)) {
    builder.add(op, {*x});
  }
}

// For one that needs a tensor and one of its dimensions.
template <Kind Of, size_t LowestRank = 0>
void along_dim(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of, LowestRank)) {
    builder.add(op, {*x, draw_dim(builder, x->rank())});
  }
}

// Often adds a view, which is then the likeliest operand of the next node.
void perhaps_view(Builder& builder);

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
std::span<const Rule> network_rules();

}  // namespace skew

// Matrix products.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

template <size_t LowestRank, size_t HighestRank>
void product(Builder& builder, const Operator& op) {
  const Item* left = operand(builder, Kind::floating, LowestRank, HighestRank);
  if (left == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*left);
  const Extent inner = sizes.back();
  sizes.resize(sizes.size() < 2 ? 0 : sizes.size() - 2);
  const bool general = op.name == "matmul";
  if (general) {
    sizes = broadcastable(builder, sizes);
  }
  sizes.push_back(inner);
  if (!general || sizes.size() > 1 || !builder.choices().percent(25)) {
    sizes.push_back(draw_extent(builder, 17));
  }
  const Item* right = operand_sized(builder, left->dtype, sizes);
  if (right == nullptr) {
    return;
  }
  if (op.name != "addmm") {
    builder.add(op, {*left, *right});
    return;
  }
  const Extents result{builder.extent(*left, 0), sizes.back()};
  if (const Item* bias = operand_sized(builder, left->dtype, broadcastable(builder, result))) {
    builder.add(op, {*bias, *left, *right},
                {{"beta", builder.choices().pick<Expr>({1, 1, 0, 0.5})},
                 {"alpha", builder.choices().pick({1, 1, 2})}});
  }
}

void of_vectors(Builder& builder, const Operator& op) {
  if (const Item* left = operand(builder, Kind::floating, 1, 1)) {
    const Extent length = op.name == "dot" ? builder.extent(*left, 0) : draw_extent(builder, 17);
    if (const Item* right = operand_sized(builder, left->dtype, {length})) {
      builder.add(op, {*left, *right});
    }
  }
}

void linear(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, 1, 4);
  if (x == nullptr) {
    return;
  }
  const Extent features = draw_extent(builder, 17);
  const Item* weight =
      operand_sized(builder, x->dtype, {features, builder.extent(*x, x->rank() - 1)});
  const Item* bias =
      builder.choices().percent(60) ? operand_sized(builder, x->dtype, {features}) : nullptr;
  if (weight != nullptr) {
    builder.add(op, {*x, *weight, bias != nullptr ? Expr(*bias) : Expr()});
  }
}

constexpr auto rules = std::to_array<Rule>({
    {"matmul", product<1, 4>},
    {"matmul", product<2, 4>},
    {"mm", product<2, 2>},
    {"addmm", product<2, 2>},
    {"bmm", product<3, 3>},
    {"linear", linear},
    {"dot", of_vectors},
    {"outer", of_vectors},
});

}  // namespace

std::span<const Rule> matmul_rules() {
  return rules;
}

}  // namespace skew

// Scaled dot-product attention: masks, causality, scales and grouped heads, on operands of any
// layout.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

// Either four dimensions, which LibTorch's fused kernel takes, or fewer, which its plain one does.
const Item* draw_query(Builder& builder) {
  return builder.choices().percent(35) ? operand(builder, Kind::floating, 2, 3)
                                       : operand(builder, Kind::floating, 4, 4);
}

const Item* draw_mask(Builder& builder, const Item& query, const Extent& key_length) {
  Extents sizes = builder.extents(query);
  sizes.back() = key_length;
  if (builder.choices().percent(50)) {
    sizes.erase(sizes.begin(), sizes.end() - 2);
  }
  for (Extent& size : sizes) {
    size = builder.choices().percent(15) ? builder.constant(1) : size;
  }
  return operand_sized(builder, builder.choices().percent(50) ? query.dtype : DType::boolean,
                       sizes);
}

void attention(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* query = draw_query(builder);
  if (query == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*query);
  const size_t length = sizes.size() - 2;
  NamedArguments named;
  // The scores grow with both lengths.
  if (choices.percent(50) || sizes[length].most() > longest_squared) {
    sizes[length] = draw_extent(builder, 17);
  }
  if (length > 0 && sizes[length - 1].unbacked == 0 && choices.percent(30)) {
    Extent& heads = sizes[length - 1];
    const int64_t group = choices.pick({2, 3});
    const bool divides = heads.is_constant() && heads.most() > 0 && heads.most() % group == 0;
    heads = builder.constant(divides ? heads.most() / group : 1);
    named.emplace_back("enable_gqa", true);
  }
  const Item* key = operand_sized(builder, query->dtype, sizes);
  if (choices.percent(20)) {
    sizes.back() = draw_extent(builder, 9);
  }
  const Item* value = operand_sized(builder, query->dtype, sizes);
  if (choices.percent(25)) {
    named.emplace_back("is_causal", true);
  } else if (const Item* mask =
                 choices.percent(45) ? draw_mask(builder, *query, sizes[length]) : nullptr) {
    named.emplace_back("attn_mask", *mask);
  }
  if (choices.percent(30)) {
    named.emplace_back("scale", choices.pick({1.0, 0.5, 0.125, 2.0}));
  }
  if (key != nullptr && value != nullptr) {
    builder.add(op, {*query, *key, *value}, std::move(named));
  }
}

constexpr auto attention_table = std::to_array<Rule>({{"scaled_dot_product_attention", attention}});

}  // namespace

std::span<const Rule> attention_rules() {
  return attention_table;
}

}  // namespace skew

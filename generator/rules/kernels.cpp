// What a GPU's special kernels take: fused attention, float8 products, reductions that share a
// launch, and kernels that are tuned on made-up sizes.
#include <array>

#include "generator/inputs.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

DType draw_half(Choices& choices) {
  return choices.pick({DType::bfloat16, DType::bfloat16, DType::float16});
}

// Kernels work on blocks of 64 or 128, and some have another form for short queries.
Extent draw_length(Builder& builder, int64_t most) {
  const int64_t length = builder.choices().pick({0, 0, 0, 1, 64, 65, 128, 129, 200, 256});
  return length == 0 || length > most ? draw_extent(builder, std::min<int64_t>(most, 40))
                                      : builder.constant(length);
}

void fused_attention(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const DType dtype = choices.percent(25) ? DType::float32 : draw_half(choices);
  const int64_t depth = choices.pick({16, 16, 16, 24, 32, 64});
  const int64_t heads = choices.pick({1, 2, 2, 4});
  const int64_t batch = choices.pick({1, 1, 2});
  const int64_t group = heads > 1 && choices.percent(30) ? 2 : 1;
  const int64_t most = builder.most_elements() / (batch * heads * depth);
  const Extent queries = draw_length(builder, most);
  const Extent keys = choices.percent(60) ? queries : draw_length(builder, most);
  // A projection leaves the heads inside the positions.
  const bool is_projected = choices.percent(30);
  const auto draw_operand = [&](int64_t own_heads, const Extent& length) {
    Extents sizes{builder.constant(batch), builder.constant(own_heads), length,
                  builder.constant(depth)};
    if (!is_projected) {
      return operand_sized(builder, dtype, sizes);
    }
    std::swap(sizes[1], sizes[2]);
    const Item* item = operand_sized(builder, dtype, sizes);
    return item == nullptr ? nullptr : builder.add("transpose.int", {*item, 1, 2});
  };
  const std::array operands{draw_operand(heads, queries), draw_operand(heads / group, keys),
                            draw_operand(heads / group, keys)};
  if (std::ranges::count(operands, nullptr) == 0) {
    builder.add(op, {*operands[0], *operands[1], *operands[2]},
                {{"is_causal", choices.percent(30)},
                 {"scale", choices.pick<Expr>({Expr(), Expr(), 0.125})},
                 {"enable_gqa", group > 1}});
  }
}

void float8_product(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const DType dtype = draw_half(choices);
  const Extent rows = draw_extent(builder, 40);
  const Extent inner = builder.constant(choices.pick({32, 48, 64}));
  const Extent columns = builder.constant(choices.pick({16, 32, 80}));
  // Mostly values that float8 holds: where it rounds, only gross errors show.
  const auto draw_matrix = [&](const Extent& length) {
    return choices.percent(20)
               ? operand_sized(builder, dtype, {length, inner})
               : new_input(
                     builder, dtype, {length, inner},
                     Data{.fill = Fill::quarters, .range = {-2, 2}, .seed = draw_seed(builder)});
  };
  const bool by_row = dtype == DType::bfloat16 && choices.percent(50);
  const auto draw_scale = [&](const Extents& sizes) {
    return new_input(builder, DType::float32, by_row ? sizes : Extents(),
                     Data{.fill = Fill::uniform, .range = {0.5, 2}, .seed = draw_seed(builder)});
  };
  const Extent one = builder.constant(1);
  const std::array operands{draw_matrix(rows), draw_matrix(columns), draw_scale({rows, one}),
                            draw_scale({one, columns})};
  const Item* bias = choices.percent(40) ? operand_sized(builder, dtype, {columns}) : nullptr;
  if (std::ranges::count(operands, nullptr) == 0) {
    builder.add(op, {*operands[0], *operands[1], *operands[2], *operands[3],
                     bias != nullptr ? Expr(*bias) : Expr()});
  }
}

// None needs another's result. Dimensions that lie apart cannot be merged into one loop.
void reductions_side_by_side(Builder& builder, const Operator& /*op*/) {
  Choices& choices = builder.choices();
  for (int count = choices.pick({2, 2, 3}); count > 0; --count) {
    const Extents sizes{draw_extent(builder, 5), draw_extent(builder, 9), draw_extent(builder, 17)};
    if (const Item* x = operand_sized(builder, builder.floating(), sizes)) {
      const Ints dims = choices.percent(65) ? Ints{0, 2} : draw_dims(builder, sizes.size());
      builder.add(choices.pick({"sum.dim_IntList", "mean.dim", "amax", "var_mean.correction"}),
                  {*x, Expr::list(Exprs(dims.begin(), dims.end()))});
    }
  }
}

// As many as a mask has picked, or as a count says.
const Item* some_rows(Builder& builder, DType dtype, const Extent& width) {
  const bool by_mask = builder.choices().percent(25);
  const Extent rows = by_mask ? draw_extent(builder, 17) : builder.constant(1);
  const Item* x = operand_sized(builder, dtype, {rows, width});
  const Item* picker = by_mask ? new_input(builder, DType::boolean, {rows})
                               : integer_input(builder, {}, 1, builder.constant(9));
  if (x == nullptr || picker == nullptr) {
    return nullptr;
  }
  if (by_mask) {
    return builder.add("index.Tensor", {*x, Expr::list(Exprs{*picker})});
  }
  const Item* count = builder.add("item", {*picker});
  if (count == nullptr) {
    return nullptr;
  }
  builder.add("check", {Expr(Form::greater_equal, {*count, 0})});
  return builder.add("repeat", {*x, Expr::list(Exprs{*count, 1})});
}

// The rows of some experts are joined, and meet as many other rows.
void picked_rows(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const DType dtype = builder.floating();
  const Extent width = builder.constant(choices.pick({8, 16, 24}));
  Exprs parts;
  for (int count = choices.pick({2, 2, 3}); count > 0; --count) {
    if (const Item* rows = some_rows(builder, dtype, width)) {
      parts.push_back(*rows);
    }
  }
  const Item* all = parts.empty() ? nullptr : builder.add(op, {Expr::list(parts), 0});
  const Extents sizes = all != nullptr ? builder.extents(*all) : Extents();
  const Item* other =
      all != nullptr ? tied(builder, new_input(builder, dtype, sizes), sizes) : nullptr;
  if (other != nullptr) {
    const Exprs pair = choices.percent(50) ? Exprs{*all, *other} : Exprs{*other, *all};
    choices.percent(30) ? builder.add(op, {Expr::list(pair), 1}) : builder.add("mul.Tensor", pair);
  }
}

constexpr auto kernel_table = std::to_array<Rule>({
    {"scaled_dot_product_attention", fused_attention},
    {"scaled_dot_product_attention", fused_attention},
    {"float8_mm", float8_product},
    {"sum.dim_IntList", reductions_side_by_side},
    {"sum.dim_IntList", reductions_side_by_side},
    {"cat", picked_rows},
});

}  // namespace

std::span<const Rule> kernel_rules() {
  return kernel_table;
}

}  // namespace skew

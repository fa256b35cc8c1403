// The blocks of today's language models, in the ways in which libraries write them.
#include <array>

#include "generator/inputs.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

// Heads that share keys and values, which come from a cache with the new tokens' appended.
void grouped_attention(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const Extent batch = draw_extent(builder, 2);
  const int64_t heads = choices.pick({2, 1});
  const int64_t group = choices.pick({2, 3, 4});
  const int64_t tokens = choices.pick({1, 1, 3});
  const int64_t depth = choices.pick({4, 8, 16});
  const auto by_head = [&](int64_t count, const Extent& length) {
    return add.tensor(builder.floating(),
                      {batch, builder.constant(count), length, builder.constant(depth)});
  };
  const bool is_static = choices.percent(50);
  const Extent past = is_static ? builder.constant(8) : draw_extent(builder, 7);
  Ints positions(builder.call_count());
  std::ranges::generate(positions, [&] { return choices.between(0, 8 - tokens); });
  const Expr start = builder.symbol(positions);
  const size_t way = choices.below(3);
  const auto cached = [&] {
    const Expr cache = by_head(heads, past);
    const Expr fresh = by_head(heads, builder.constant(tokens));
    const Expr all =
        is_static
            ? add("index_copy_", {cache, 2, add("arange.start", {start, start + tokens}), fresh})
            : add("cat", {Expr::list(Exprs{cache, fresh}), -2});
    if (way == 1) {
      const Expr wide = add("expand", {add("unsqueeze", {all, 2}), ints({-1, -1, group, -1, -1})});
      return add("flatten.using_ints", {wide, 1, 2});
    }
    return way == 0 ? all : add("repeat_interleave.self_int", {all, group, 1});
  };
  const Expr query = by_head(heads * group, builder.constant(tokens));
  const Expr key = cached();
  const Expr value = cached();
  const Expr filled =
      is_static && choices.percent(70)
          ? add("lt.Scalar", {add("view", {add("arange", {8}), ints({1, 8})}), start + tokens})
          : Expr();
  const Expr mixed =
      add("scaled_dot_product_attention", {query, key, value, filled}, {{"enable_gqa", way == 0}});
  add("flatten.using_ints", {add("transpose.int", {mixed, 1, 2}), 2});
}

// Its two projections may be one, which is then split.
void gated_mlp(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::floating, 2, 3);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const Extent width = builder.extent(*x, x->rank() - 1);
  const int64_t hidden = choices.pick({4, 8, 17});
  const auto project = [&](int64_t size) {
    return add("linear", {*x, add.tensor(x->dtype, {builder.constant(size), width})});
  };
  const Exprs halves = choices.percent(50) ? add.all("chunk", {project(2 * hidden), 2, -1})
                                           : Exprs{project(hidden), project(hidden)};
  if (halves.size() == 2) {
    const Expr gate = add(choices.pick({"silu", "gelu", "relu", "sigmoid"}), {halves[0]});
    const Expr y = add("linear", {add("mul.Tensor", {gate, halves[1]}),
                                  add.tensor(x->dtype, {width, builder.constant(hidden)})});
    add("add.Tensor", {*x, y});
  }
}

// Each token goes to its best experts: by gathering their weights, by a dense mixture, or by
// picking out one expert's tokens.
void expert_routing(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const DType dtype = builder.floating();
  const Extent experts = builder.constant(choices.pick({3, 4}));
  const Extent width = builder.constant(choices.pick({4, 8}));
  const Expr x = add.tensor(dtype, {draw_extent(builder, 9), width});
  const Expr scores =
      add("softmax.int", {add("linear", {x, add.tensor(dtype, {experts, width})}), -1});
  const Exprs best = add.all("topk", {scores, choices.pick({2, 1})});
  if (best.size() != 2) {
    return;
  }
  const Expr shares =
      add("div.Tensor", {best[0], add("sum.dim_IntList", {best[0], ints({-1}), true})});
  const Expr weights = add.tensor(dtype, {experts, width, width});
  const size_t way = choices.below(3);
  if (way == 0) {
    const Expr chosen = add("index.Tensor", {weights, Expr::list(Exprs{best[1]})});
    const Expr results = add("einsum", {"tkoi,ti->tko", Expr::list(Exprs{chosen, x})});
    add("sum.dim_IntList",
        {add("mul.Tensor", {results, add("unsqueeze", {shares, -1})}), ints({1})});
  } else if (way == 1) {
    const Expr gates = add("scatter.src", {add("zeros_like", {scores}), 1, best[1], shares});
    const Expr results = add("matmul", {x, weights});
    add("einsum", {"te,eto->to", Expr::list(Exprs{gates, results})});
  } else {
    const Expr tokens = add("select.int", {add("nonzero", {add("eq.Scalar", {best[1], 0})}), 1, 0});
    const Expr results =
        add("linear", {add("index_select", {x, 0, tokens}), add("select.int", {weights, 0, 0})});
    add("index_add_", {add("zeros_like", {x}), 0, tokens, results});
  }
}

// To 8 or 4 bits, by a scale for the whole tensor or for each row, and back.
void quantise(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::floating, 1);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const int64_t highest = choices.pick({127, 7});
  const int64_t zero = choices.percent(40) ? highest + 1 : 0;
  Expr scale = 0.0625;
  if (choices.percent(65)) {
    const Expr dims = choices.percent(60) ? ints({-1}) : ints({});
    const Expr reach = add("clamp_min", {add("amax", {add("abs", {*x}), dims, true}), 1e-3});
    scale = add("div.Tensor", {reach, highest});
  }
  Expr steps = add("round", {add("div.Tensor", {*x, scale})});
  steps = zero == 0 ? steps : add("add.Tensor", {steps, zero});
  Expr stored = add("to.dtype", {add("clamp", {steps, zero - highest - 1, zero + highest}),
                                 zero == 0 ? DType::int8 : DType::uint8});
  if (highest == 7 && choices.percent(50)) {  // Into the upper half of a byte, and out again.
    stored = add("bitwise_right_shift.Tensor_Scalar",
                 {add("bitwise_left_shift.Tensor_Scalar", {stored, 4}), 4});
  }
  const Expr wide = add("to.dtype", {stored, x->dtype});
  add("mul.Tensor", {zero == 0 ? wide : add("sub.Tensor", {wide, zero}), scale});
}

template <void (*Draw)(Builder&)>
void block(Builder& builder, const Operator& /*op*/) {
  builder.note("motifs");
  Draw(builder);
}

// Each stands under an operator that is typical of it, which a profile can weigh.
constexpr auto models_table = std::to_array<Rule>({
    {"scaled_dot_product_attention", block<grouped_attention>},
    {"silu", block<gated_mlp>},
    {"topk", block<expert_routing>},
    {"round", block<quantise>},
});

}  // namespace

std::span<const Rule> model_rules() {
  return models_table;
}

}  // namespace skew

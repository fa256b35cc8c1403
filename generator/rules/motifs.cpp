// The shapes of real models' code, which compilers match and rewrite. Each varies at random, often
// just enough that the rewrite would be wrong.
#include <array>

#include "base/algorithm.h"
#include "generator/inputs.h"
#include "generator/numbers.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

Expr activation(Builder& builder, Sketch& add, const Expr& x) {
  return add(builder.choices().pick({"relu", "gelu", "silu", "tanh", "sigmoid", "hardtanh",
                                     "leaky_relu", "hardswish", "relu_"}),
             {x});
}

// Few different sizes, so that mixing up two dimensions often gives no error.
Extent small(Builder& builder) {
  if (builder.has(Feature::equal_sizes)) {
    return builder.constant(4);
  }
  return builder.choices().percent(25) ? draw_extent(builder, 8)
                                       : builder.constant(builder.choices().pick({4, 2, 4, 8}));
}

Expr scaled(Builder& builder, Sketch& add, const Expr& x) {
  const bool divides = builder.choices().percent(50);
  return add(
      divides ? "div.Tensor" : "mul.Tensor",
      {x, divides ? draw_real(builder, {2.0, 2.83, 8.0}) : draw_real(builder, {0.5, 0.35, 0.125})});
}

Expr masked(Builder& builder, Sketch& add, const Expr& scores, const Extent& length) {
  const Extents square{length, length};
  switch (builder.choices().below(6)) {
    case 1:
      return add("add.Tensor", {scores, add.tensor(builder.floating(), square)});
    case 2:
      return add("masked_fill.Scalar", {scores, add.tensor(DType::boolean, square), -1e4});
    case 3: {
      const Expr causal =
          add("tril", {add("ones", {list_of(square)}, {{"dtype", DType::boolean}})});
      return add("where.ScalarOther", {causal, scores, -1e4});
    }
    default:
      return scores;
  }
}

void attention(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const Extent batch = draw_extent(builder, 2);
  const Extent heads = small(builder);
  const Extent length = small(builder);
  const Extent depth = small(builder);
  const bool by_token = choices.percent(60);
  const auto heads_of = [&] {
    return add.tensor(builder.floating(), by_token ? Extents{batch, length, heads, depth}
                                                   : Extents{batch, heads, length, depth});
  };
  const bool permutes = choices.percent(50);
  const auto by_head = [&](const Expr& x) {
    if (!by_token) {
      return x;
    }
    return permutes ? add("permute", {x, ints({0, 2, 1, 3})}) : add("transpose.int", {x, 1, 2});
  };
  Expr query = by_head(heads_of());
  const Expr key = by_token && choices.percent(50)
                       ? add("permute", {heads_of(), ints({0, 2, 3, 1})})
                       : add("transpose.int", {by_head(heads_of()), -2, -1});
  const Expr value = by_head(heads_of());
  const bool scales_query = choices.percent(20);
  query = scales_query ? scaled(builder, add, query) : query;
  Expr scores = add("matmul", {query, key});
  scores = scales_query ? scores : scaled(builder, add, scores);
  scores = masked(builder, add, scores, length);
  Expr weights = add("softmax.int", {scores, choices.pick({-1, -1, -1, 3, -2})});
  weights = choices.percent(20) ? add("dropout", {weights, 0.1, false}) : weights;
  add("matmul", {weights, value});
}

void convolution_block(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const DType dtype = builder.floating();
  const Extent channels = builder.constant(choices.pick({2, 3, 8}));
  const Extent kernel = builder.constant(choices.pick({3, 1}));
  const Expr x =
      add.tensor(dtype, {draw_extent(builder, 2), channels, small(builder), small(builder)});
  const auto per_channel = [&] { return add.tensor(dtype, {channels}); };
  Expr y = add("conv2d", {x, add.tensor(dtype, {channels, channels, kernel, kernel}),
                          choices.percent(50) ? per_channel() : Expr(), 1, kernel.most() / 2});
  if (choices.percent(70)) {
    const Data positive{.fill = Fill::uniform, .range = {0.5, 2}};
    y = add("batch_norm",
            {y, per_channel(), per_channel(), add.take(new_input(builder, dtype, {channels})),
             add.take(new_input(builder, dtype, {channels}, positive)), choices.percent(20), 0.1,
             1e-5, true});
  } else {
    y = add(choices.pick({"mul.Tensor", "add.Tensor", "sub.Tensor", "div.Tensor"}),
            {y, add.tensor(dtype, broadcastable(builder, {channels, builder.constant(1),
                                                          builder.constant(1)}))});
  }
  y = choices.percent(40) ? add(choices.pick({"add.Tensor", "add_.Tensor"}), {y, x}) : y;
  activation(builder, add, y);
}

void dense_block(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::floating, 2, 3);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const Extent inputs = builder.extent(*x, x->rank() - 1);
  const Extent outputs = draw_extent(builder, 17);
  const auto layer = [&] {
    const bool by_hand = choices.percent(60);
    const Expr y = by_hand ? add("matmul", {*x, add.tensor(x->dtype, {inputs, outputs})})
                           : add("linear", {*x, add.tensor(x->dtype, {outputs, inputs})});
    const DType dtype = choices.percent(10) ? draw_dtype(builder, Kind::real) : x->dtype;
    return choices.percent(75)
               ? add("add.Tensor", {y, add.tensor(dtype, broadcastable(builder, {outputs}))},
                     {{"alpha", choices.pick({1, 1, 1, 2})}})
               : y;
  };
  const Expr first = layer();
  if (choices.percent(50)) {
    activation(builder, add, first);
  } else {
    add(choices.pick({"add.Tensor", "mul.Tensor"}),
        {choices.percent(50) ? activation(builder, add, first) : first, layer()});
  }
}

// RMS norm, layer norm or softmax, spelt out.
void norm_by_hand(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* item = operand(builder, Kind::floating, 1);
  if (item == nullptr) {
    return;
  }
  Sketch add(builder);
  const Expr dims = ints({choices.percent(75) ? -1 : draw_dim(builder, item->rank())});
  const bool widens = choices.percent(25);
  Expr x = widens ? add("to.dtype", {*item, DType::float32}) : *item;
  x = choices.percent(30) ? scaled(builder, add, x) : x;
  if (choices.percent(30)) {
    const Expr powers = add("exp", {add("sub.Tensor", {x, add("amax", {x, dims, true})})});
    x = add("div.Tensor", {powers, add("sum.dim_IntList", {powers, dims, true})});
  } else {
    x = choices.percent(50) ? add("sub.Tensor", {x, add("mean.dim", {x, dims, true})}) : x;
    const Expr variance = add("mean.dim", {add("pow.Tensor_Scalar", {x, 2}), dims, true});
    const Expr floor = add("add.Tensor", {variance, draw_real(builder, {1e-5, 1e-3})});
    x = choices.percent(70) ? add("mul.Tensor", {x, add("rsqrt", {floor})})
                            : add("div.Tensor", {x, add("sqrt", {floor})});
  }
  x = widens ? add("to.dtype", {x, item->dtype}) : x;
  if (choices.percent(50)) {
    add("mul.Tensor", {x, add.tensor(item->dtype, {builder.extent(*item, item->rank() - 1)})});
  }
}

// It pairs the two halves of the last dimension, or its even and odd elements.
void rotary(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const DType dtype = builder.floating();
  const int64_t half = choices.pick({2, 4, 8, 3});
  const Extents table{draw_extent(builder, 9), builder.constant(2 * half)};
  const Expr x = add.tensor(dtype, {draw_extent(builder, 3), table[0], table[1]});
  Expr turned;
  if (choices.percent(50)) {
    turned = add("cat", {Expr::list(Exprs{add("neg", {add("slice.Tensor", {x, -1, half})}),
                                          add("slice.Tensor", {x, -1, Expr(), half})}),
                         -1});
  } else {
    const Exprs pair{add("neg", {add("slice.Tensor", {x, -1, 1, Expr(), 2})}),
                     add("slice.Tensor", {x, -1, Expr(), Expr(), 2})};
    turned = add("flatten.using_ints", {add("stack", {Expr::list(pair), -1}), -2});
  }
  const Expr angles = add.tensor(dtype, table);
  add("add.Tensor", {add("mul.Tensor", {x, add("cos", {angles})}),
                     add("mul.Tensor", {turned, add("sin", {angles})})});
}

void split_and_join(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::ordered, 1, 4);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const int64_t dim = draw_dim(builder, x->rank());
  const bool unbinds = choices.percent(30);
  Exprs parts = unbinds ? add.all("unbind.int", {*x, dim})
                        : add.all("chunk", {*x, choices.between(2, 3), dim});
  const bool computes = choices.percent(40);
  for (Expr& part : parts) {
    part = computes && choices.percent(70) ? add(choices.pick({"relu", "neg"}), {part}) : part;
  }
  if (choices.percent(35)) {
    parts = mapped(choices.permutation(parts.size()), [&](size_t i) { return parts[i]; });
  }
  if (parts.size() > 1 && choices.percent(20)) {
    parts.pop_back();
  }
  add(unbinds != choices.percent(15) ? "stack" : "cat",
      {Expr::list(parts), choices.percent(75) ? dim : draw_dim(builder, x->rank())});
}

// New entries go into a cache, which is then read.
void cache_update(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const DType dtype = builder.floating();
  const int64_t capacity = choices.pick({6, 8, 17});
  const int64_t count = choices.pick({1, 1, 2, 3});
  const Extent batch = draw_extent(builder, 3);
  const Extent depth = small(builder);
  const Expr cache = add.tensor(dtype, {batch, builder.constant(capacity), depth});
  const Expr entries = add.tensor(dtype, {batch, builder.constant(count), depth});
  Ints positions(builder.call_count());
  std::ranges::generate(positions, [&] { return choices.between(0, capacity - count); });
  const Expr start = builder.symbol(positions);
  switch (choices.below(3)) {
    case 0:
      add("copy_", {add("slice.Tensor", {cache, 1, start, start + count}), entries});
      break;
    case 1:
      add("index_copy_", {cache, 1, add("arange.start", {start, start + count}), entries});
      break;
    default:
      add("copy_",
          {cache,
           add("cat", {Expr::list(Exprs{add("slice.Tensor", {cache, 1, count}), entries}), 1})});
  }
  const Expr filled =
      choices.percent(50) ? add("slice.Tensor", {cache, 1, 0, start + count}) : cache;
  add("matmul", {entries, add("transpose.int", {filled, 1, 2})});
}

// Scores are computed, perhaps turned, and reduced, all of which a compiler puts in one loop nest.
void scores_and_choice(Builder& builder) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::ordered, 2, 4);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const std::string in_place = choices.percent(35) ? "_" : "";
  Expr scores;
  if (choices.percent(65)) {
    const Expr other = add.tensor(x->dtype, broadcastable(builder, builder.extents(*x)));
    scores = add(choices.pick({"add", "mul", "sub"}) + in_place + ".Tensor", {*x, other});
  } else {
    scores = add(choices.pick({"neg", "abs", "tanh"}) + in_place, {*x});
  }
  if (choices.percent(50)) {
    scores = add("transpose.int", {scores, choices.pick({0, -2}), -1});
  }
  if (choices.percent(30)) {
    add(choices.pick({"argmax", "argmin", "sum"}), {scores});
  } else if (const Item* item = add.item(scores)) {
    const std::string_view op = choices.pick(
        {"argmax", "argmin", "max.dim", "min.dim", "amax", "sum.dim_IntList", "var.correction"});
    add_by_schema(builder, operator_named(op), *item);
  }
}

// Tokens are numbered by a running sum of their mask, which is all ones unless one is given.
void positions(Builder& builder) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const Extents sizes{draw_extent(builder, 3), draw_extent(builder, 17)};
  const auto any_dtype = [&] {
    return choices.pick({DType::int64, DType::boolean, DType::int32, builder.floating()});
  };
  const DType dtype = any_dtype();
  const Expr mask = choices.percent(60) ? add("ones", {list_of(sizes)}, {{"dtype", dtype}})
                                        : add.tensor(dtype, sizes);
  const int64_t dim = choices.pick({1, -1, 0});
  const Expr sums =
      add("cumsum", {mask, dim}, {{"dtype", choices.percent(50) ? Expr(any_dtype()) : Expr()}});
  if (choices.percent(50)) {
    add("sub.Tensor", {add("mul.Tensor", {sums, mask}), 1});
  }
}

template <void (*Draw)(Builder&)>
void motif(Builder& builder, const Operator& /*op*/) {
  builder.note("motifs");
  Draw(builder);
}

constexpr auto motifs_table = std::to_array<Rule>({
    // Each stands under an operator that is typical of it, which a profile can weigh.
    {"softmax.int", motif<attention>},
    {"softmax.int", motif<attention>},
    {"conv2d", motif<convolution_block>},
    {"linear", motif<dense_block>},
    {"linear", motif<dense_block>},
    {"rsqrt", motif<norm_by_hand>},
    {"cos", motif<rotary>},
    {"cat", motif<split_and_join>},
    {"cat", motif<split_and_join>},
    {"index_copy", motif<cache_update>},
    {"argmax", motif<scores_and_choice>},
    {"cumsum", motif<positions>},
});

}  // namespace

std::span<const Rule> motif_rules() {
  return motifs_table;
}

}  // namespace skew

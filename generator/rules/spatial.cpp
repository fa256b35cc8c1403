// Operators on batches of signals, images and volumes: convolution, pooling, padding and
// resampling.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

// Its sides are long enough for a window, unless the graph already has such a tensor.
const Item* image(Builder& builder, size_t spatial) {
  Choices& choices = builder.choices();
  if (builder.wants_latest() || choices.percent(55)) {
    return operand(builder, Kind::floating, spatial + 2, spatial + 2);
  }
  Extents sizes{draw_extent(builder, 2), draw_extent(builder, spatial == 3 ? 3 : 8)};
  while (sizes.size() < spatial + 2) {
    Ints values = draw_extent(builder, spatial == 3 ? 3 : 7).values;
    std::ranges::for_each(values, [](int64_t& side) { side += 2; });
    sizes.push_back({builder.symbol(values), values});
  }
  return operand_sized(builder, builder.floating(), sizes);
}

template <size_t Spatial>
void on_image(Builder& builder, const Operator& op) {
  const Item* x = image(builder, Spatial);
  // Many windows do not fit.
  for (int tries = 0; x != nullptr && tries < 3 && builder.can_grow(); ++tries) {
    x = add_by_schema(builder, op, *x) == nullptr ? x : nullptr;
  }
}

template <size_t Spatial>
void convolution(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = image(builder, Spatial);
  if (x == nullptr) {
    return;
  }
  const Extent channels = builder.extent(*x, 1);
  const bool depthwise = channels.is_constant() && channels.unbacked == 0 && choices.percent(20);
  const Extent outputs = depthwise ? channels : draw_extent(builder, 5);
  Extents sizes{outputs, depthwise ? builder.constant(1) : channels};
  if (op.position_of("output_padding") && !depthwise) {
    std::swap(sizes[0], sizes[1]);
  }
  while (sizes.size() < Spatial + 2) {
    sizes.push_back(builder.constant(choices.pick({1, 2, 3, 3})));
  }
  const Item* weight = operand_sized(builder, x->dtype, sizes);
  const Item* bias = choices.percent(50) ? operand_sized(builder, x->dtype, {outputs}) : nullptr;
  if (weight != nullptr) {
    add_by_schema(builder, op, *x,
                  {{"weight", *weight},
                   {"bias", bias != nullptr ? Expr(*bias) : Expr()},
                   {"groups", depthwise ? channels.most() : 1}});
  }
}

template <size_t Spatial>
void resample(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::floating, Spatial + 2, Spatial + 2);
  if (x == nullptr) {
    return;
  }
  const bool by_factor = choices.percent(50);
  Exprs items(Spatial);
  std::ranges::generate(items, [&] {
    return by_factor ? Expr(choices.pick({2.0, 2.0, 1.5, 0.5, 1.0})) : draw_extent(builder, 9).expr;
  });
  const Expr list = Expr::list(std::move(items));
  add_by_schema(
      builder, op, *x,
      {{"output_size", by_factor ? Expr() : list}, {"scale_factors", by_factor ? list : Expr()}});
}

void pad_spatially(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  if (const Item* x = operand(builder, Kind::real, 2)) {
    Ints widths(2 * std::clamp<size_t>(x->rank() - 1 - choices.below(2), 1, 3));
    std::ranges::generate(widths, [&] { return choices.pick({1, 0, 1, 2, 0, 1, -1}); });
    builder.add(op, {*x, Expr::list(widths),
                     choices.pick({"reflect", "replicate", "circular", "constant"})});
  }
}

// Sizes that a factor of 2 divides.
void shuffle(Builder& builder, const Operator& op) {
  const auto even = [&] { return builder.constant(builder.choices().pick({4, 8})); };
  const Extents sizes{draw_extent(builder, 2), even(), even(), even()};
  const Item* x = builder.choices().percent(50) ? operand(builder, Kind::real, 3, 4)
                                                : operand_sized(builder, builder.floating(), sizes);
  if (x != nullptr) {
    builder.add(op, {*x, builder.choices().pick({2, 2, 1})});
  }
}

void sample_grid(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::spectral, 4, 4)) {
    const Extents sizes{builder.extent(*x, 0), draw_extent(builder, 5), draw_extent(builder, 5),
                        builder.constant(2)};
    if (const Item* grid = operand_sized(builder, x->dtype, sizes)) {
      add_by_schema(builder, op, *x, {{"grid", *grid}});
    }
  }
}

// The windows do not overlap, so no place is written twice.
void unpool(Builder& builder, const Operator& op) {
  if (const Item* x = image(builder, 2)) {
    const Extents sizes = builder.extents(*x);
    const Exprs pooled = Sketch(builder).all("max_pool2d_with_indices",
                                             {*x, ints({builder.choices().pick({2, 1, 3}), 2})});
    if (pooled.size() == 2) {
      builder.add(op, {pooled[0], pooled[1], list_of({sizes[2], sizes[3]})});
    }
  }
}

void fold_patches(Builder& builder, const Operator& op) {
  const Item* x = image(builder, 2);
  if (const Item* patches =
          x != nullptr ? add_by_schema(builder, operator_named("im2col"), *x) : nullptr) {
    Exprs arguments = builder.nodes().back().arguments;
    arguments[0] = list_of({builder.extent(*x, 2), builder.extent(*x, 3)});
    insert_at(arguments, 0, *patches);
    builder.add(op, std::move(arguments));
  }
}

void affine_grid(Builder& builder, const Operator& op) {
  const Extents sizes = draw_extents(builder, builder.choices().pick({4, 4, 5}));
  const int64_t axes = std::ssize(sizes) - 2;
  const Extents matrices{sizes[0], builder.constant(axes), builder.constant(axes + 1)};
  if (const Item* theta = operand_sized(builder, builder.floating(), matrices)) {
    add_by_schema(builder, op, *theta, {{"size", list_of(sizes)}});
  }
}

constexpr auto spatial_table = std::to_array<Rule>({
    {"conv1d", convolution<1>},
    {"conv_transpose1d", convolution<1>},
    {"conv2d", convolution<2>},
    {"conv2d", convolution<2>},
    {"conv2d", convolution<2>},
    {"conv_transpose2d.input", convolution<2>},
    {"conv3d", convolution<3>},
    {"conv_transpose3d.input", convolution<3>},
    {"max_pool1d", on_image<1>},
    {"avg_pool1d", on_image<1>},
    {"adaptive_avg_pool1d", on_image<1>},
    {"adaptive_max_pool1d", on_image<1>},
    {"max_pool2d", on_image<2>},
    {"max_pool2d_with_indices", on_image<2>},
    {"avg_pool2d", on_image<2>},
    {"avg_pool2d", on_image<2>},
    {"adaptive_avg_pool2d", on_image<2>},
    {"adaptive_max_pool2d", on_image<2>},
    {"im2col", on_image<2>},
    {"max_pool3d", on_image<3>},
    {"avg_pool3d", on_image<3>},
    {"adaptive_avg_pool3d", on_image<3>},
    {"adaptive_max_pool3d", on_image<3>},
    {"max_pool1d_with_indices", on_image<1>},
    {"max_pool3d_with_indices", on_image<3>},
    {"max_unpool2d", unpool},
    {"col2im", fold_patches},
    {"upsample_nearest1d.vec", resample<1>},
    {"upsample_linear1d.vec", resample<1>},
    {"upsample_nearest2d.vec", resample<2>},
    {"_upsample_nearest_exact2d.vec", resample<2>},
    {"upsample_bilinear2d.vec", resample<2>},
    {"upsample_bicubic2d.vec", resample<2>},
    {"upsample_nearest3d.vec", resample<3>},
    {"upsample_trilinear3d.vec", resample<3>},
    {"_upsample_nearest_exact1d.vec", resample<1>},
    {"_upsample_nearest_exact3d.vec", resample<3>},
    {"_upsample_bilinear2d_aa.vec", resample<2>},
    {"_upsample_bicubic2d_aa.vec", resample<2>},
    {"pad", pad_spatially},
    {"pad", pad_spatially},
    {"pixel_shuffle", shuffle},
    {"pixel_unshuffle", shuffle},
    {"channel_shuffle", shuffle},
    {"grid_sampler", sample_grid},
    {"affine_grid_generator", affine_grid},
});

}  // namespace

std::span<const Rule> spatial_rules() {
  return spatial_table;
}

}  // namespace skew

// Activations, normalisations and dropout.
#include <array>

#include "base/algorithm.h"
#include "generator/inputs.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// Often each of the named tensors, with these sizes.
NamedArguments affine(Builder& builder, const Item& x, const Extents& sizes,
                      std::initializer_list<const char*> names) {
  NamedArguments named;
  for (const char* name : names) {
    if (const Item* tensor =
            builder.choices().percent(60) ? operand_sized(builder, x.dtype, sizes) : nullptr) {
      named.emplace_back(name, *tensor);
    }
  }
  return named;
}

void over_last_dims(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, 1);
  if (x == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*x);
  sizes.erase(sizes.begin(),
              sizes.end() - (sizes.size() > 1 && builder.choices().percent(25) ? 2 : 1));
  NamedArguments given = op.position_of("bias") ? affine(builder, *x, sizes, {"weight", "bias"})
                                                : affine(builder, *x, sizes, {"weight"});
  given.emplace_back("normalized_shape", list_of(sizes));
  add_by_schema(builder, op, *x, std::move(given));
}

void by_group(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating, 2)) {
    const Extent channels = builder.extent(*x, 1);
    NamedArguments given = affine(builder, *x, {channels}, {"weight", "bias"});
    given.emplace_back("num_groups", builder.choices().pick<Expr>({1, 2, channels.expr}));
    add_by_schema(builder, op, *x, std::move(given));
  }
}

// In training it writes to the running statistics.
void by_channel(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, op.name == "batch_norm" ? 2 : 3);
  if (x == nullptr) {
    return;
  }
  const Extents sizes{builder.extent(*x, 1)};
  NamedArguments given = affine(builder, *x, sizes, {"weight", "bias"});
  const Data positive{.fill = Fill::uniform, .range = {0.5, 2}, .seed = draw_seed(builder)};
  const bool tracks = sizes[0].unbacked == 0 && builder.choices().percent(70);
  const Item* mean = tracks ? new_input(builder, x->dtype, sizes) : nullptr;
  const Item* variance = mean != nullptr ? new_input(builder, x->dtype, sizes, positive) : nullptr;
  if (variance != nullptr) {
    append(given, NamedArguments{{"running_mean", *mean}, {"running_var", *variance}});
  }
  given.emplace_back(op.parameters[5].name, variance == nullptr || builder.choices().percent(40));
  add_by_schema(builder, op, *x, std::move(given));
}

void prelu(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating)) {
    const bool shared = x->rank() < 2 || builder.choices().percent(40);
    const Extent count = shared ? builder.constant(1) : builder.extent(*x, 1);
    if (const Item* slopes = operand_sized(builder, x->dtype, {count})) {
      builder.add(op, {*x, *slopes});
    }
  }
}

void dropout(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating)) {
    builder.add(op, {*x, builder.choices().pick({0.5, 0.1}), builder.choices().percent(20)});
  }
}

void bilinear(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating, 1, 3)) {
    const Extent features = builder.extent(*x, x->rank() - 1);
    const Extent outputs = draw_extent(builder, 5);
    if (const Item* weight = operand_sized(builder, x->dtype, {outputs, features, features})) {
      NamedArguments given = affine(builder, *x, {outputs}, {"bias"});
      given.emplace_back("weight", *weight);
      add_by_schema(builder, op, *x, std::move(given));
    }
  }
}

// It is normalised along all dimensions but one.
void weight_norm(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating, 2, 4)) {
    const size_t kept = builder.choices().pick<size_t>({0, 0, x->rank() - 1, 1});
    Extents sizes(x->rank(), builder.constant(1));
    sizes[kept] = builder.extent(*x, kept);
    if (const Item* lengths = operand_sized(builder, x->dtype, sizes)) {
      builder.add(op, {*x, *lengths, static_cast<int64_t>(kept)});
    }
  }
}

constexpr auto layers_table = std::to_array<Rule>({
    {"layer_norm", over_last_dims},
    {"layer_norm", over_last_dims},
    {"rms_norm", over_last_dims},
    {"rms_norm", over_last_dims},
    {"group_norm", by_group},
    {"batch_norm", by_channel},
    {"batch_norm", by_channel},
    {"instance_norm", by_channel},
    {"glu", by_schema<Kind::floating, 1>},
    {"relu6", by_schema<Kind::floating>},
    {"selu", by_schema<Kind::floating>},
    {"mish", by_schema<Kind::floating>},
    {"elu", by_schema<Kind::floating>},
    {"celu", by_schema<Kind::floating>},
    {"hardshrink", by_schema<Kind::floating>},
    {"softshrink", by_schema<Kind::floating>},
    {"hardtanh", by_schema<Kind::floating>},
    {"threshold", by_schema<Kind::floating>},
    {"log_sigmoid", by_schema<Kind::floating>},
    {"prelu", prelu},
    {"dropout", dropout},
    {"bilinear", bilinear},
    {"_weight_norm", weight_norm},
});

}  // namespace

std::span<const Rule> layer_rules() {
  return layers_table;
}

}  // namespace skew

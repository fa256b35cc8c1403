// The layers and losses of neural networks.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

template <size_t Spatial>
void convolution(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::floating, Spatial + 2, Spatial + 2);
  if (x == nullptr) {
    return;
  }
  Extents sizes{draw_extent(builder, 5), builder.extent(*x, 1)};
  const bool depthwise = sizes[1].is_constant() && sizes[1].unbacked == 0 && choices.percent(20);
  const int64_t groups = depthwise ? sizes[1].most() : 1;
  if (depthwise) {
    sizes = {sizes[1], builder.constant(1)};
  }
  const auto for_each_dim = [&](std::initializer_list<int64_t> options) {
    Ints numbers(Spatial);
    std::ranges::generate(numbers, [&] { return choices.pick(options); });
    return numbers;
  };
  for (const int64_t length : for_each_dim({1, 2, 3, 3})) {
    sizes.push_back(builder.constant(length));
  }
  const Item* weight = operand_sized(builder, x->dtype, sizes);
  const Item* bias = choices.percent(50) ? operand_sized(builder, x->dtype, {sizes[0]}) : nullptr;
  if (weight != nullptr) {
    builder.add(op, {*x, *weight, bias != nullptr ? Expr(*bias) : Expr(),
                     Expr::list(for_each_dim({1, 1, 2})), Expr::list(for_each_dim({0, 1, 1})),
                     Expr::list(for_each_dim({1, 1, 1, 2})), groups});
  }
}

// An activation whose further arguments are numbers. Those with a default often keep it.
void with_parameters(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating)) {
    Exprs arguments{*x};
    // Python's `elu` has no scales.
    while (arguments.size() < (op.name == "elu" ? 2 : op.parameters.size()) &&
           (!op.parameters[arguments.size()].default_value || builder.choices().percent(50))) {
      arguments.push_back(builder.choices().pick<Expr>({1, 0.5, 2.0, 0.3, -0.5, 0}));
    }
    builder.add(op, std::move(arguments));
  }
}

// The reductions are numbered none, mean, sum.
void loss(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  if (const Item* target =
          x != nullptr ? operand_sized(builder, x->dtype, builder.extents(*x)) : nullptr) {
    builder.add(op, {*x, *target, builder.choices().pick({1, 1, 2, 0})});
  }
}

constexpr auto rules = std::to_array<Rule>({
    {"conv1d", convolution<1>},
    {"conv2d", convolution<2>},
    {"mse_loss", loss},
    {"l1_loss", loss},
    {"glu", along_dim<Kind::floating, 1>},
    {"relu6", unary<Kind::floating>},
    {"selu", unary<Kind::floating>},
    {"mish", unary<Kind::floating>},
    {"elu", with_parameters},
    {"celu", with_parameters},
    {"hardshrink", with_parameters},
    {"softshrink", with_parameters},
    {"hardtanh", with_parameters},
    {"threshold", with_parameters},
});

}  // namespace

std::span<const Rule> network_rules() {
  return rules;
}

}  // namespace skew

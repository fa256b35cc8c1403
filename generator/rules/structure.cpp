// Rules that shape the graph as a whole: piece boundaries, and work that is done twice or in vain.
#include <array>

#include "generator/numbers.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

void boundary(Builder& builder, const Operator& op) {
  if (!builder.nodes().empty() && builder.nodes().back().op != &op) {
    builder.add(op, {});
  }
}

// An earlier node again, as it was or with another number, and then the two results together.
void echo(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  if (builder.nodes().empty()) {
    return;
  }
  const Node node = choices.pick_from(builder.nodes());
  const Item* original = node.results.size() == 1 ? builder.find(node.results[0]) : nullptr;
  // Two counts of the same data are equal, but no compiler has to know that.
  if (original == nullptr || !original->is_operand() || node.op->traits.data_dependent) {
    return;
  }
  NamedArguments arguments;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    const bool is_operand =
        parameter.type.base <= BaseType::scalar && node.arguments[i].value.is_real();
    arguments.emplace_back(parameter.name, is_operand && !node.has_default(i) && choices.percent(60)
                                               ? draw_scalar(builder, original->dtype)
                                               : node.arguments[i]);
  }
  if (const Item* again = builder.add(*node.op, {}, std::move(arguments))) {
    builder.add(op, {*original, *again});
  }
}

// It changes no value, so a compiler may drop it. Its result is a tensor of its own all the same,
// and perhaps of another dtype.
void redundant(Builder& builder, const Operator& /*op*/) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::any);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  const auto neutral = [&](int number) { return choices.pick<Expr>({number, number * 1.0}); };
  switch (choices.below(8)) {
    case 0:
    case 1:
      add("mul.Tensor", {*x, neutral(1)});
      break;
    case 2: {
      const Expr one = neutral(1);
      add(choices.pick({"div.Tensor", "pow.Tensor_Scalar"}), {*x, one});
      break;
    }
    case 3: {
      const Expr zero = neutral(0);
      add(choices.pick({"add.Tensor", "sub.Tensor"}), {*x, zero});
      break;
    }
    case 4: {
      const bool adds = choices.percent(50);
      add(adds ? "add.Tensor" : "mul.Tensor", {*x, add(adds ? "zeros_like" : "ones_like", {*x})});
      break;
    }
    case 5:
      add("cat", {Expr::list(Exprs{*x})});
      break;
    case 6:
      add("constant_pad_nd", {*x, ints({0, 0})});
      break;
    default:
      add("repeat", {*x, Expr::list(Ints(x->rank(), 1))});
  }
}

constexpr auto structure_table = std::to_array<Rule>({
    {"boundary", boundary},
    {"boundary", boundary},
    {"add.Tensor", echo},
    {"mul.Tensor", redundant},
});

}  // namespace

std::span<const Rule> structure_rules() {
  return structure_table;
}

}  // namespace skew

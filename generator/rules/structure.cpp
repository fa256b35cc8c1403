// Rules that shape the graph as a whole: piece boundaries, and work that is done twice.
#include <array>

#include "generator/rules/rules.h"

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

constexpr auto rules = std::to_array<Rule>({
    {"boundary", boundary},
    {"boundary", boundary},
    {"add.Tensor", echo},
});

}  // namespace

std::span<const Rule> structure_rules() {
  return rules;
}

}  // namespace skew

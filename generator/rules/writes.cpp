// Writes that replace their target's elements, and inputs that share memory.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

void fill(Builder& builder, const Operator& op) {
  perhaps_view(builder);
  if (const Item* x = operand(builder, Kind::real)) {
    builder.add(op,
                op.position_of("value") ? Exprs{*x, draw_scalar(builder, x->dtype)} : Exprs{*x});
  }
}

// Either the source or the target is a recent tensor, so that one is often made from the other.
std::pair<const Item*, const Item*> target_and_source(Builder& builder, Kind kind) {
  Choices& choices = builder.choices();
  perhaps_view(builder);
  const Item* first = operand(builder, kind);
  if (first == nullptr) {
    return {};
  }
  const DType dtype = choices.percent(15) ? draw_dtype(builder, Kind::real) : first->dtype;
  if (choices.percent(50)) {
    return {operand_sized(builder, dtype, builder.extents(*first)), first};
  }
  return {first, operand_sized(builder, dtype, broadcastable(builder, builder.extents(*first)))};
}

void copy(Builder& builder, const Operator& op) {
  const auto [target, source] = target_and_source(builder, Kind::any);
  if (target != nullptr && source != nullptr) {
    builder.add(op, {*target, *source});
  }
}

// Whatever the target is moved by, eager copies before it writes.
void shift_in_place(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  if (x == nullptr) {
    return;
  }
  const Expr dims = Expr::list({Expr(draw_dim(builder, x->rank()))});
  const Item* moved = builder.choices().percent(50)
                          ? builder.add("flip", {*x, dims})
                          : builder.add("roll", {*x, Expr::list({Expr(1)}), dims});
  if (moved != nullptr) {
    builder.add(op, {*x, *moved});
  }
}

void user_kernel(Builder& builder, const Operator& op) {
  const auto [target, source] = target_and_source(builder, Kind::real);
  if (target != nullptr) {
    const bool reads = source != nullptr && builder.choices().percent(50);
    builder.add(op, {*target, reads ? Expr(*source) : Expr(), draw_scalar(builder, target->dtype)});
  }
}

// A second input on an input's storage, in some calls or in all. One is written and the other read.
void aliased_inputs(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  perhaps_view(builder);
  const Item* x = operand(builder, Kind::ordered, 1);
  if (x == nullptr || !builder.can_grow()) {
    return;
  }
  std::vector<bool> shared;
  while (shared.size() < builder.call_count()) {
    shared.push_back(!choices.percent(35));
  }
  std::array pair{&builder.base_of(*x), builder.add_alias(*x, shared)};
  if (pair[1] == nullptr) {
    return;
  }
  const size_t written = choices.below(2);
  builder.add(op, {*pair[written], choices.pick({1, 2, -3})});
  builder.add(choices.pick({"neg", "clone", "sum"}), {*pair[1 - written]});
}

constexpr auto rules = std::to_array<Rule>({
    {"fill_.Scalar", fill},
    {"zero_", fill},
    {"copy_", copy},
    {"copy_", copy},
    {"copy_", shift_in_place},
    {"user_kernel", user_kernel},
    {"user_kernel", user_kernel},
    {"user_kernel", user_kernel},
    {"add_.Tensor", aliased_inputs},
    {"mul_.Tensor", aliased_inputs},
});

}  // namespace

void perhaps_view(Builder& builder) {
  Choices& choices = builder.choices();
  for (int count = choices.pick({0, 0, 0, 1, 1, 2}); count > 0; --count) {
    const Rule& rule = choices.pick_from(choices.percent(20) ? strided_rules() : view_rules());
    rule.propose(builder, operator_named(rule.op));
  }
}

std::span<const Rule> write_rules() {
  return rules;
}

}  // namespace skew

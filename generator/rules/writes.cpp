// Writes that replace their target's elements, and inputs that share memory.
#include <array>

#include "base/algorithm.h"
#include "generator/numbers.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"
#include "graph/print/python_wrappers.h"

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
  const bool mixes = builder.has(Feature::mixed_dtypes) && choices.percent(20);
  const DType dtype = mixes ? draw_dtype(builder, Kind::real) : first->dtype;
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

// One part of a tensor gets a copy of another, which it may overlap.
void move_within(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::real, 1);
  if (x == nullptr) {
    return;
  }
  const int64_t dim = draw_dim(builder, x->rank());
  const int64_t distance = choices.pick({1, 1, 2});
  Sketch add(builder);
  std::array bounds{Exprs{*x, dim, distance}, Exprs{*x, dim, Expr(), -distance}};
  const size_t from = choices.below(2);
  const Expr source =
      add(choices.pick({"clone", "clone", "neg"}), {add("slice.Tensor", bounds[from])});
  add(op.name, {add("slice.Tensor", bounds[1 - from]), source});
}

// A value is read before a write to its source, and used after it.
void write_after_read(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::ordered, 1);
  if (x == nullptr) {
    return;
  }
  Sketch add(builder);
  Expr view = *x;
  if (choices.percent(30)) {
    view = add("view.dtype", {view, choices.pick({DType::int32, DType::int16, DType::int64})});
  } else if (choices.percent(50)) {
    view = add("transpose.int", {view, 0, -1});
  }
  const Expr read = add("mul.Tensor", {view, choices.pick({3, 1})});
  if (choices.percent(40)) {
    add("add_.Tensor", {read, 5});
  }
  const Expr part =
      choices.percent(60) ? add("slice.Tensor", {*x, -1, choices.pick({0, 1}), 3}) : *x;
  add(op.full_name(), {part, draw_scalar(builder, x->dtype)});
}

void user_kernel(Builder& builder, const Operator& op) {
  // A kernel takes a pointer and strides, so it is often handed a view that was laid out for it.
  if (builder.choices().percent(35)) {
    const Rule& rule = builder.choices().pick_from(strided_rules());
    rule.propose(builder, operator_named(rule.op));
  }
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
  if (choices.percent(35)) {
    builder.add("select.int", {*pair[1 - written], 0, 0});
  } else {
    builder.add(choices.pick({"neg", "clone", "sum"}), {*pair[1 - written]});
  }
}

constexpr auto writes_table = std::to_array<Rule>({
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
    {"copy_", move_within},
    {"fill_.Scalar", write_after_read},
});

}  // namespace

void perhaps_view(Builder& builder) {
  Choices& choices = builder.choices();
  for (int count = choices.pick({0, 0, 0, 1, 1, 2}); count > 0; --count) {
    const Rule& rule = choices.pick_from(choices.percent(20) ? strided_rules() : view_rules());
    rule.propose(builder, operator_named(rule.op));
  }
}

const Operator* out_twin_of(const Operator& op) {
  const auto same = [](const Parameter& left, const Parameter& right) {
    return left.name == right.name && left.type.base == right.type.base &&
           left.type.list == right.type.list;
  };
  for (const Operator& other : overloads_of(op.name)) {
    const std::span parameters(other.parameters);
    if (python_takes_out(other) && !parameters.empty() && parameters.back().name == "out" &&
        std::ranges::equal(op.parameters, parameters.first(parameters.size() - 1), same)) {
      return &other;
    }
  }
  return nullptr;
}

void redirect_to_out(Builder& builder) {
  if (!builder.can_retract()) {
    return;
  }
  const Item result = builder.items().back();
  const Extents sizes = backed_extents(builder, result);
  if (sizes.size() != result.rank()) {
    return;
  }
  const Node node = builder.retract();
  NamedArguments named;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    named.emplace_back(node.op->parameters[i].name, node.arguments[i]);
  }
  // Of other sizes it would be resized, which the builder cannot undo.
  const Item* target = operand_sized(builder, result.dtype, sizes);
  if (target != nullptr &&
      mapped(builder.extents(*target), &Extent::values) == mapped(sizes, &Extent::values)) {
    named.emplace_back("out", *target);
    if (builder.add(*out_twin_of(*node.op), {}, named) != nullptr) {
      builder.note("out");
      return;
    }
    named.pop_back();
  }
  builder.add(*node.op, {}, std::move(named));
}

std::span<const Rule> write_rules() {
  return writes_table;
}

}  // namespace skew

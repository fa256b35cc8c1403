// Sizes that only the data decides, and runtime checks on them.
#include <array>

#include "generator/numbers.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

// The bound is one of the size's own values, so the check holds in that call and perhaps not in
// others.
void check_size(Builder& builder, const Extent& size) {
  Choices& choices = builder.choices();
  const int64_t value = choices.pick_from(size.values);
  const Expr parity = combine(Form::modulo, size.expr, 2);
  builder.add("check", {choices.pick<Expr>({
                           Expr(Form::less_equal, {size.expr, value}),
                           Expr(Form::greater_equal, {size.expr, value}),
                           Expr(Form::equal, {size.expr, value}),
                           Expr(Form::not_equal, {size.expr, value + 1}),
                           Expr(Form::less, {size.expr, size.most() + 1}),
                           Expr(Form::equal, {parity, value % 2}),
                           Expr(Form::both, {Expr(Form::greater, {size.expr, value - 2}),
                                             Expr(Form::less, {size.expr, value + 2})}),
                       })});
}

void perhaps_check(Builder& builder, const Item* result) {
  if (result != nullptr && builder.choices().percent(30)) {
    check_size(builder, builder.extent(*result, 0));
  }
}

void nonzero(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 0, 4);
  if (x != nullptr && !is_integral(x->dtype) && builder.choices().percent(75)) {
    x = mask_for(builder, *x);
  }
  if (x != nullptr) {
    perhaps_check(builder, builder.add(op, {*x}));
  }
}

void masked_select(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::any);
  if (const Item* mask = x != nullptr ? mask_for(builder, *x) : nullptr) {
    perhaps_check(builder, builder.add(op, {*x, *mask}));
  }
}

void unique(Builder& builder, const Operator& op) {
  if (const Item* x =
          operand(builder, builder.choices().percent(50) ? Kind::integer : Kind::ordered)) {
    const bool extras = builder.choices().percent(30);
    perhaps_check(builder, builder.add(op, {*x, true, extras, extras}));
  }
}

// A 0-d integer tensor that is not negative: a count of a mask, or an input.
const Item* draw_count(Builder& builder) {
  if (builder.choices().percent(50)) {
    return integer_input(builder, {}, 0, builder.constant(builder.choices().pick({4, 9, 17})));
  }
  const Item* x = operand(builder, Kind::real, 1);
  const Item* mask = x != nullptr ? mask_for(builder, *x) : nullptr;
  return mask != nullptr ? builder.add("sum", {*mask}) : nullptr;
}

void item_as_size(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* count = draw_count(builder);
  const Item* number = count != nullptr ? builder.add(op, {*count}) : nullptr;
  const std::optional<Extent> size = number != nullptr ? builder.measure(*number) : std::nullopt;
  if (!size) {
    return;
  }
  builder.add("check", {Expr(Form::greater_equal, {size->expr, 0})});
  if (choices.percent(25)) {
    check_size(builder, *size);
  }
  const Item* x = choices.percent(55) ? operand(builder, Kind::any, 1, 4) : nullptr;
  if (x == nullptr) {
    const DType dtype = builder.floating();
    if (choices.percent(50)) {
      builder.add("arange", {size->expr}, {{"dtype", dtype}});
    } else {
      const Extents sizes{*size, draw_extent(builder, 4)};
      builder.add("full", {list_of(sizes), draw_scalar(builder, dtype)}, {{"dtype", dtype}});
    }
    return;
  }
  const size_t dim = choices.below(x->rank());
  if (choices.percent(50)) {
    builder.add("check", {Expr(Form::less_equal, {size->expr, builder.extent(*x, dim).expr})});
    builder.add("narrow", {*x, static_cast<int64_t>(dim), 0, size->expr});
  } else {
    builder.add("slice.Tensor", {*x, static_cast<int64_t>(dim), Expr(), size->expr});
  }
}

// A count, perhaps made part of a sum or a product, meets other tensors of that size.
void meet_on_count(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::ordered, 1);
  const Item* mask = x != nullptr ? mask_for(builder, *x) : nullptr;
  x = mask != nullptr ? builder.add("masked_select", {*x, *mask}) : nullptr;
  if (x != nullptr && choices.percent(60)) {
    const Item* more =
        choices.percent(30) ? x : operand_sized(builder, x->dtype, {draw_extent(builder, 9)});
    x = more != nullptr ? builder.add("cat", {Expr::list(Exprs{*x, *more})}) : nullptr;
  }
  for (int count = choices.pick({1, 2, 2}); count > 0 && x != nullptr; --count) {
    const Item* other = operand_sized(builder, x->dtype, builder.extents(*x));
    x = other != nullptr ? builder.add(op, {*x, *other}) : nullptr;
  }
}

void check_any_size(Builder& builder, const Operator& /*op*/) {
  if (const Item* x = operand(builder, Kind::any, 1)) {
    Extents sizes = builder.extents(*x);
    std::erase_if(sizes, [](const Extent& size) { return size.expr.is_integer(); });
    if (!sizes.empty()) {
      check_size(builder, builder.choices().pick_from(sizes));
    }
  }
}

void by_mask(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  if (const Item* mask = x != nullptr
                             ? operand_sized(builder, DType::boolean, {builder.extent(*x, 0)})
                             : nullptr) {
    perhaps_check(builder, builder.add(op, {*x, Expr::list(Exprs{*mask})}));
  }
}

void by_counts(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  const Item* counts = x != nullptr
                           ? integer_input(builder, {builder.extent(*x, 0)}, 0, builder.constant(3))
                           : nullptr;
  if (counts != nullptr) {
    perhaps_check(builder,
                  builder.add(op, op.name == "bincount" ? Exprs{*counts} : Exprs{*x, *counts, 0}));
  }
}

void runs(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::integer)) {
    perhaps_check(builder, builder.add(op, {*x}));
  }
}

// A float that the data decides. Later rules may use it too.
void item_as_number(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  Sketch add(builder);
  const Item* x = operand(builder, Kind::floating);
  const Expr number = add(op.name, {add(choices.pick({"min", "max", "sum"}), {add.take(x)})});
  const Expr other = add.take(operand(builder, Kind::floating));
  add(choices.pick({"mul.Tensor", "add.Tensor", "fill_.Scalar", "full_like", "clamp_min"}),
      {other, number});
}

constexpr auto unbacked_table = std::to_array<Rule>({
    {"nonzero", nonzero},
    {"masked_select", masked_select},
    {"masked_select", masked_select},
    {"_unique2", unique},
    {"item", item_as_size},
    {"check", check_any_size},
    {"add.Tensor", meet_on_count},
    {"item", item_as_size},
    {"argwhere", nonzero},
    {"index.Tensor", by_mask},
    {"repeat_interleave.self_Tensor", by_counts},
    {"bincount", by_counts},
    {"unique_consecutive", runs},
    {"item", item_as_number},
    {"add.Tensor", meet_on_count},
});

}  // namespace

std::span<const Rule> unbacked_rules() {
  return unbacked_table;
}

}  // namespace skew

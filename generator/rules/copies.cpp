// Operators that move elements into a new tensor, and those that make one from nothing.
#include <array>

#include "generator/rules/rules.h"
#include "graph/support/algorithm.h"

namespace skew {
namespace {

void join_tensors(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const bool stacks = op.name == "stack";
  const Item* x = operand(builder, Kind::any, stacks ? 0 : 1, stacks ? 4 : 5);
  if (x == nullptr) {
    return;
  }
  const int64_t dim = draw_dim(builder, x->rank() + (stacks ? 1 : 0));
  Exprs parts{*x};
  for (int more = choices.pick({1, 1, 2, 0}); more > 0; --more) {
    Extents sizes = builder.extents(*x);
    if (!stacks && choices.percent(50)) {
      sizes[from_front(dim, x->rank())] = draw_extent(builder, 9);
    }
    const DType dtype = choices.percent(8) ? draw_dtype(builder, Kind::real) : x->dtype;
    if (const Item* part = operand_sized(builder, dtype, sizes)) {
      insert_at(parts, choices.below(parts.size() + 1), *part);
    }
  }
  builder.add(op, {Expr::list(std::move(parts)), dim});
}

void clone(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any)) {
    const Expr format = x->rank() == 4 ? Keyword::channels_last : Keyword::contiguous_format;
    builder.add(op, {*x}, {{"memory_format", builder.choices().percent(40) ? format : Expr()}});
  }
}

void flip(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any)) {
    builder.add(op, {*x, Expr::list(draw_dims(builder, x->rank()))});
  }
}

void repeat(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 0, 4)) {
    Ints counts(x->rank() + builder.choices().below(2));
    std::ranges::generate(counts, [&] { return builder.choices().pick({1, 1, 2, 3}); });
    builder.add(op, {*x, Expr::list(counts)});
  }
}

void triangle(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real, 2)) {
    builder.add(op, {*x, builder.choices().pick({0, 1, -1, 3})});
  }
}

// In a case that may raise, an index sometimes lies one past the end.
void by_index(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  if (x == nullptr) {
    return;
  }
  const int64_t dim = draw_dim(builder, x->rank());
  const size_t along = from_front(dim, x->rank());
  Extents sizes = builder.extents(*x);
  Extent last = sizes[along];
  for (int64_t& value : last.values) {
    value -= builder.style().invalid && builder.choices().percent(50) ? 0 : 1;
  }
  sizes[along] = draw_extent(builder, 9);
  if (const Item* index =
          integer_input(builder, op.name == "gather" ? sizes : Extents{sizes[along]}, 0, last)) {
    builder.add(op, {*x, dim, *index});
  }
}

void take(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  const std::optional<Extent> last =
      x != nullptr ? builder.measure(Expr(Form::numel, {*x}) - 1) : std::nullopt;
  if (!last) {
    return;
  }
  const Extents sizes = draw_extents(builder, builder.choices().below(3));
  if (const Item* index = integer_input(builder, sizes, -last->least() - 1, *last)) {
    builder.add(op, {*x, *index});
  }
}

void roll(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 1)) {
    const Ints dims = draw_dims(builder, x->rank(), 2);
    builder.add(
        op,
        {*x, Expr::list(mapped(dims, [&](int64_t) { return builder.choices().between(-3, 5); })),
         Expr::list(dims)});
  }
}

void pad(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real, 1)) {
    Ints widths(2 * (1 + builder.choices().below(std::min<size_t>(x->rank(), 3))));
    std::ranges::generate(widths, [&] { return builder.choices().pick({0, 1, 1, 2, 0, -1}); });
    builder.add(op, {*x, Expr::list(widths), draw_scalar(builder, x->dtype)});
  }
}

void zeros_or_ones(Builder& builder, const Operator& op) {
  const Extents sizes = draw_extents(builder, builder.choices().below(4));
  builder.add(op, {list_of(sizes)}, {{"dtype", draw_dtype(builder, Kind::real)}});
}

void full(Builder& builder, const Operator& op) {
  const DType dtype = draw_dtype(builder, Kind::real);
  const Extents sizes = draw_extents(builder, builder.choices().below(4));
  builder.add(op, {list_of(sizes), draw_scalar(builder, dtype)}, {{"dtype", dtype}});
}

void full_like(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real)) {
    builder.add(op, {*x, draw_scalar(builder, x->dtype)});
  }
}

void arange(Builder& builder, const Operator& op) {
  const Expr end = draw_extent(builder).expr;
  builder.add(op, {end},
              {{"dtype", builder.choices().percent(50) ? builder.style().floating : Expr()}});
}

constexpr auto rules = std::to_array<Rule>({
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"stack", join_tensors},
    {"clone", clone},
    {"flip", flip},
    {"repeat", repeat},
    {"tril", triangle},
    {"triu", triangle},
    {"index_select", by_index},
    {"gather", by_index},
    {"take", take},
    {"roll", roll},
    {"flipud", unary<Kind::any, 1>},
    {"fliplr", unary<Kind::any, 2>},
    {"constant_pad_nd", pad},
    {"zeros", zeros_or_ones},
    {"ones", zeros_or_ones},
    {"zeros_like", unary<Kind::real>},
    {"ones_like", unary<Kind::real>},
    {"full", full},
    {"full_like", full_like},
    {"arange", arange},
});

}  // namespace

std::span<const Rule> copy_rules() {
  return rules;
}

}  // namespace skew

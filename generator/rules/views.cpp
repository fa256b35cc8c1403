// Operators that return a view of their argument, at least for some layouts.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

void permute(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 2)) {
    const std::vector<size_t> order = builder.choices().permutation(x->rank());
    builder.add(op, {*x, Expr::list(Ints(order.begin(), order.end()))});
  }
}

// Merges neighbouring sizes, splits others by a factor that they have in every call, and adds ones.
void reshape(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::any);
  if (x == nullptr) {
    return;
  }
  Exprs merged;
  for (const Extent& size : builder.extents(*x)) {
    if (!merged.empty() && choices.percent(45)) {
      merged.back() = merged.back() * size.expr;
    } else {
      merged.push_back(size.expr);
    }
  }
  Exprs shape;
  for (const Expr& size : merged) {
    const int64_t factor = choices.pick({2, 2, 3, 4, 1});
    const std::optional<Extent> rest = builder.measure(combine(Form::modulo, size, factor));
    if (rest && rest->most() == 0 && choices.percent(50)) {
      shape.push_back(combine(Form::floor_divide, size, factor));
      insert_at(shape, shape.size() - choices.below(2), factor);
    } else {
      shape.push_back(size);
    }
  }
  if (!shape.empty() && choices.percent(40)) {
    shape[choices.below(shape.size())] = -1;
  }
  builder.add(op, {*x, Expr::list(std::move(shape))});
}

void flatten(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any)) {
    const int64_t last = static_cast<int64_t>(x->rank()) - 1;
    const int64_t start = builder.choices().between(0, last);
    builder.add(op, {*x, start,
                     builder.choices().percent(50) ? builder.choices().between(start, last) : -1});
  }
}

void unsqueeze(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 0, 4)) {
    builder.add(op, {*x, draw_dim(builder, x->rank() + 1)});
  }
}

// Whether an unbacked size is 1 would decide the rank, so only backed ones are squeezed.
void squeeze(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 1)) {
    for (const size_t dim : builder.choices().permutation(x->rank())) {
      const Extent size = builder.extent(*x, dim);
      if (size.is_one() ||
          (size.unbacked == 0 && !contains(size.values, 1) && builder.choices().percent(10))) {
        builder.add(op, {*x, static_cast<int64_t>(dim)});
        return;
      }
    }
  }
}

void expand(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::any);
  if (x == nullptr) {
    return;
  }
  Exprs sizes;
  if (choices.percent(60)) {
    sizes.push_back(draw_extent(builder, 4).expr);
  }
  for (const Extent& size : builder.extents(*x)) {
    if (size.is_one()) {
      sizes.push_back(draw_extent(builder, 9).expr);
    } else {
      sizes.push_back(choices.percent(50) ? Expr(-1) : size.expr);
    }
  }
  builder.add(op, {*x, Expr::list(std::move(sizes))});
}

// The rules that pick a part of one dimension.
template <Exprs (*Arguments)(Builder&, const Extent&)>
void part(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 1)) {
    const int64_t dim = draw_dim(builder, x->rank());
    Exprs arguments{*x};
    append(arguments, Arguments(builder, builder.extent(*x, from_front(dim, x->rank()))));
    // The dimension comes right after the tensor, or last.
    insert_at(arguments, op.parameters[1].name.starts_with("dim") ? 1 : arguments.size(), dim);
    builder.add(op, std::move(arguments));
  }
}

Exprs slice_bounds(Builder& builder, const Extent& size) {
  Choices& choices = builder.choices();
  const auto bound = [&] {
    return choices.pick<Expr>({Expr(), Expr(), choices.between(-size.most() - 1, size.most() + 1),
                               1, -1, combine(Form::floor_divide, size.expr, 2)});
  };
  return {bound(), bound(), choices.pick({1, 1, 2, 3})};
}

Exprs one_index(Builder& builder, const Extent& size) {
  return {builder.errs(30) ? size.least()
                           : builder.choices().between(-size.least(), size.least() - 1)};
}

Exprs narrow_bounds(Builder& builder, const Extent& size) {
  const int64_t start = builder.choices().between(0, size.least() - 1);
  return {start, builder.choices().percent(50)
                     ? size.expr - start
                     : builder.choices().between(1, size.least() - start)};
}

Exprs window(Builder& builder, const Extent& size) {
  return {builder.choices().between(1, std::min<int64_t>(size.least(), 4)),
          builder.choices().between(1, 3)};
}

Exprs half(Builder& /*builder*/, const Extent& size) {
  return {combine(Form::floor_divide, size.expr + 1, 2)};
}

Exprs chunk_count(Builder& builder, const Extent& /*size*/) {
  return {builder.choices().between(1, 3)};
}

Exprs two_parts(Builder& builder, const Extent& size) {
  const int64_t first = builder.choices().between(0, size.least());
  return {Expr::list(Exprs{first, size.expr - first})};
}

Exprs two_factors(Builder& builder, const Extent& /*size*/) {
  const int64_t factor = builder.choices().pick({2, 1, 3, 4});
  return {Expr::list(builder.choices().pick<Ints>({{factor, -1}, {-1, factor}}))};
}

Exprs nothing(Builder& /*builder*/, const Extent& /*size*/) {
  return {};
}

void diagonal(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 2)) {
    const std::vector<size_t> dims = builder.choices().permutation(x->rank());
    builder.add(op, {*x, builder.choices().pick({0, 1, -1, 2}), static_cast<int64_t>(dims[0]),
                     static_cast<int64_t>(dims[1])});
  }
}

constexpr auto views_table = std::to_array<Rule>({
    {"transpose.int", by_schema<Kind::any, 2>},
    {"transpose.int", by_schema<Kind::any, 2>},
    {"permute", permute},
    {"permute", permute},
    {"t", by_schema<Kind::any, 0, 2>},
    {"view", reshape},
    {"reshape", reshape},
    {"reshape", reshape},
    {"flatten.using_ints", flatten},
    {"unsqueeze", unsqueeze},
    {"squeeze.dim", squeeze},
    {"expand", expand},
    {"slice.Tensor", part<slice_bounds>},
    {"slice.Tensor", part<slice_bounds>},
    {"select.int", part<one_index>},
    {"narrow", part<narrow_bounds>},
    {"unfold", part<window>},
    {"split.Tensor", part<half>},
    {"chunk", part<chunk_count>},
    {"diagonal", diagonal},
    {"contiguous", by_schema<Kind::any>},
    {"detach", by_schema<Kind::any>},
    {"movedim.int", by_schema<Kind::any, 2>},
    {"adjoint", by_schema<Kind::any, 2>},
    {"ravel", by_schema<Kind::any>},
    {"expand_as", by_schema<Kind::any>},
    {"view_as", by_schema<Kind::any>},
    {"narrow_copy", part<narrow_bounds>},
    {"split_with_sizes", part<two_parts>},
    {"unflatten.int", part<two_factors>},
    {"tensor_split.sections", part<chunk_count>},
    {"unbind.int", part<nothing>},
});

}  // namespace

std::span<const Rule> view_rules() {
  return views_table;
}

}  // namespace skew

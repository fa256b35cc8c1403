// Operators that move elements into a new tensor.
#include <array>

#include "base/algorithm.h"
#include "generator/numbers.h"
#include "generator/rules/rules.h"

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
    const bool mixes = builder.has(Feature::mixed_dtypes) && choices.percent(12);
    const DType dtype = mixes ? draw_dtype(builder, Kind::real) : x->dtype;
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

// For operators that take a list of tensors and nothing else.
template <size_t HighestRank>
void join_alike(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 0, HighestRank);
  if (const Item* y =
          x != nullptr ? operand_sized(builder, x->dtype, builder.extents(*x)) : nullptr) {
    builder.add(op, {Expr::list(Exprs{*x, *y})});
  }
}

void repeat(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any, 0, 4)) {
    Ints counts(x->rank() + builder.choices().below(2));
    std::ranges::generate(counts, [&] { return builder.choices().pick({1, 1, 2, 3}); });
    builder.add(op, {*x, Expr::list(counts)});
  }
}

// For those that name two different dimensions.
void in_a_plane(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real, 2)) {
    const std::vector<size_t> order = builder.choices().permutation(x->rank());
    add_by_schema(builder, op, *x, {{"dims", Expr::list(Ints(order.begin(), order.begin() + 2))}});
  }
}

void kronecker(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 0, 3);
  const Extents sizes{draw_extent(builder, 3), draw_extent(builder, 3)};
  if (const Item* y = x != nullptr ? operand_sized(builder, x->dtype, sizes) : nullptr) {
    builder.add(op, {*x, *y});
  }
}

void repeat_each(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::any)) {
    add_by_schema(builder, op, *x, {{"output_size", Expr()}});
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

constexpr auto copies_table = std::to_array<Rule>({
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"cat", join_tensors},
    {"stack", join_tensors},
    {"clone", clone},
    {"repeat", repeat},
    {"roll", roll},
    {"flipud", by_schema<Kind::any, 1>},
    {"fliplr", by_schema<Kind::any, 2>},
    {"constant_pad_nd", pad},
    {"flip", by_schema<Kind::any>},
    {"flip", by_schema<Kind::any>},
    {"tril", by_schema<Kind::real, 2>},
    {"triu", by_schema<Kind::real, 2>},
    {"tile", repeat},
    {"repeat_interleave.self_int", repeat_each},
    {"fft_fftshift", by_schema<Kind::any, 1>},
    {"fft_ifftshift", by_schema<Kind::any, 1>},
    {"diag", squaring<Kind::real, 1, 2>},
    {"diag_embed", squaring<Kind::real, 1, 2>},
    {"rot90", in_a_plane},
    {"kron", kronecker},
    {"hstack", join_alike<4>},
    {"vstack", join_alike<4>},
    {"dstack", join_alike<4>},
    {"block_diag", join_alike<2>},
    {"column_stack", join_alike<2>},
    {"diagflat", squaring<Kind::real, 0, 1>},
    {"linalg_vander", by_schema<Kind::ordered, 1, 2>},
    {"alias_copy", by_schema<Kind::any>},
    {"t_copy", by_schema<Kind::any, 0, 2>},
    {"transpose_copy.int", by_schema<Kind::any, 1>},
    {"squeeze_copy.dim", by_schema<Kind::any>},
    {"unsqueeze_copy", by_schema<Kind::any, 0, 4>},
    {"diagonal_copy", by_schema<Kind::any, 2>},
    {"unfold_copy", by_schema<Kind::any, 1, 4>},
    {"select_copy.int", by_schema<Kind::any, 1>},
});

}  // namespace

std::span<const Rule> copy_rules() {
  return copies_table;
}

}  // namespace skew

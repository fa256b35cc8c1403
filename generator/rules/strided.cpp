// as_strided, in the three ways that programs use it.
#include <array>

#include "base/algorithm.h"
#include "generator/numbers.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// A size-1 dimension addresses nothing, so any stride is valid there.
void add_view(Builder& builder, const Operator& op, const Item& base, Exprs size, Exprs stride,
              Expr offset) {
  Choices& choices = builder.choices();
  if (choices.percent(30)) {
    const size_t dim = choices.below(size.size() + 1);
    insert_at(size, dim, 1);
    insert_at(stride, dim,
              choices.percent(50) ? Expr(choices.pick({1, 0, 7})) : Expr(Form::numel, {base}));
  }
  builder.add(
      op, {base, Expr::list(std::move(size)), Expr::list(std::move(stride)), std::move(offset)});
}

// A tensor's own dimensions, reordered, thinned out or repeated.
void rearranged(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::any, 1);
  if (x == nullptr) {
    return;
  }
  Exprs size;
  Exprs stride;
  for (const size_t dim : choices.permutation(x->rank())) {
    const Expr length = builder.extent(*x, dim).expr;
    const int64_t step = choices.pick({1, 1, 1, 2, 0});
    if (!choices.percent(12)) {
      size.push_back(step == 2 ? combine(Form::floor_divide, length + 1, 2) : length);
      stride.push_back(Expr(Form::stride, {*x, static_cast<int64_t>(dim)}) * step);
    }
  }
  add_view(builder, op, *x, std::move(size), std::move(stride),
           choices.pick<Expr>({Expr(), Expr(), Expr(Form::storage_offset, {*x}), 0}));
}

// Windows over the raw storage, as many as fit; they may overlap or leave gaps.
void windows(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::any, 1);
  if (x == nullptr) {
    return;
  }
  const int64_t offset = choices.pick({0, 0, 1, 2, 3});
  int64_t span = offset + 1;
  Exprs size;
  Exprs stride;
  for (size_t inner = choices.below(3); inner > 0; --inner) {
    size.emplace_back(choices.between(1, 3));
    stride.emplace_back(choices.between(0, 3));
    span += (size.back().integer() - 1) * stride.back().integer();
  }
  const int64_t step = choices.between(1, 5);
  const Expr count = combine(Form::floor_divide, Expr(Form::numel, {*x}) - span, step) + 1;
  const size_t dim = choices.below(size.size() + 1);
  insert_at(size, dim, combine(Form::maximum, count, 0));
  insert_at(stride, dim, step);
  add_view(builder, op, *x, std::move(size), std::move(stride),
           offset == 0 && choices.percent(50) ? Expr() : offset);
}

// Wherever in the storage it happens to fit, which may be beyond the tensor's own elements.
void elsewhere(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  if (const Item* x = operand(builder, Kind::any, 1); x != nullptr && builder.can_grow()) {
    const Tensor& tensor = builder.tensor_of(*x, 0);
    const int64_t room = std::ssize(tensor.storage()) / element_bytes(tensor.dtype());
    const int64_t offset = choices.between(0, room - 1);
    add_view(builder, op, *x, {choices.between(1, room - offset)}, {1}, offset);
  }
}

// A flat buffer, seen as a tensor whose rows are padded to an alignment.
void padded(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Extents sizes = draw_extents(builder, 1 + choices.below(3));
  Exprs stride(sizes.size());
  Expr step = 1;
  for (const size_t dim : choices.permutation(sizes.size())) {
    stride[dim] = step;
    const int64_t alignment = choices.pick({4, 1, 1, 8});
    Expr pitch = sizes[dim].expr;
    if (alignment > 1) {
      pitch = combine(Form::floor_divide, pitch + (alignment - 1), alignment) * alignment;
      const Item* named = pitch.is_integer() ? nullptr : builder.add("let", {pitch});
      pitch = named != nullptr ? *named : pitch;
    }
    step = step * pitch;
  }
  const int64_t offset = choices.pick({0, 0, 4, 1});
  const std::optional<Extent> length = builder.measure(step + offset);
  const DType dtype = draw_dtype(builder, Kind::real);
  const Item* buffer = length ? operand_sized(builder, dtype, {*length}) : nullptr;
  if (buffer != nullptr && choices.percent(50)) {
    buffer = builder.add("add.Tensor", {*buffer, draw_scalar(builder, dtype)});
  }
  if (buffer != nullptr) {
    add_view(builder, op, *buffer, list_of(sizes).operands, std::move(stride),
             offset == 0 ? Expr() : offset);
  }
}

constexpr auto strided_table = std::to_array<Rule>({
    {"as_strided", rearranged},
    {"as_strided", windows},
    {"as_strided", padded},
    {"as_strided", elsewhere},
});

}  // namespace

std::span<const Rule> strided_rules() {
  return strided_table;
}

}  // namespace skew

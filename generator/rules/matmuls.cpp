// Matrix products.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

template <size_t LowestRank, size_t HighestRank>
void product(Builder& builder, const Operator& op) {
  const Kind kind = builder.choices().percent(10) ? Kind::any : Kind::floating;
  const Item* left = operand(builder, kind, LowestRank, HighestRank);
  if (left == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*left);
  const Extent inner = sizes.back();
  sizes.resize(sizes.size() < 2 ? 0 : sizes.size() - 2);
  const bool general = op.name == "matmul";
  if (general) {
    sizes = broadcastable(builder, sizes);
  }
  sizes.push_back(inner);
  if (!general || sizes.size() > 1 || !builder.choices().percent(25)) {
    sizes.push_back(draw_extent(builder, 17));
  }
  const Item* right = operand_sized(builder, left->dtype, sizes);
  if (right == nullptr) {
    return;
  }
  if (!op.position_of("beta")) {
    builder.add(op, {*left, *right});
    return;
  }
  Extents result = builder.extents(*left);
  result.back() = sizes.back();
  if (op.name.starts_with("addbmm")) {
    erase_at(result, 0);
  }
  if (const Item* bias = operand_sized(builder, left->dtype, broadcastable(builder, result))) {
    builder.add(op, {*bias, *left, *right},
                {{"beta", builder.choices().pick<Expr>({1, 1, 0, 0.5})},
                 {"alpha", builder.choices().pick({1, 1, 2})}});
  }
}

void of_vectors(Builder& builder, const Operator& op) {
  if (const Item* left = operand(builder, Kind::floating, 1, 1)) {
    const Extent length = op.name != "outer" ? builder.extent(*left, 0) : draw_extent(builder, 17);
    if (const Item* right = operand_sized(builder, left->dtype, {length})) {
      builder.add(op, {*left, *right});
    }
  }
}

void linear(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, 1, 4);
  if (x == nullptr) {
    return;
  }
  const Extent features = draw_extent(builder, 17);
  const Item* weight =
      operand_sized(builder, x->dtype, {features, builder.extent(*x, x->rank() - 1)});
  const Item* bias =
      builder.choices().percent(60) ? operand_sized(builder, x->dtype, {features}) : nullptr;
  if (weight != nullptr) {
    builder.add(op, {*x, *weight, bias != nullptr ? Expr(*bias) : Expr()});
  }
}

void matrix_and_vectors(Builder& builder, const Operator& op) {
  const Item* matrix = operand(builder, Kind::floating, 2, 2);
  if (matrix == nullptr) {
    return;
  }
  const Item* row = operand_sized(builder, matrix->dtype, {builder.extent(*matrix, 1)});
  const Item* column =
      op.name == "mv" ? row : operand_sized(builder, matrix->dtype, {builder.extent(*matrix, 0)});
  if (row == nullptr || column == nullptr) {
    return;
  }
  if (op.name == "mv") {
    builder.add(op, {*matrix, *row});
  } else if (op.position_of("vec1")) {
    add_by_schema(builder, op, *matrix, {{"vec1", *column}, {"vec2", *row}});
  } else {
    add_by_schema(builder, op, *column, {{"mat", *matrix}, {"vec", *row}});
  }
}

// The second operand shares some of the first's dimensions, in any order, and has one of its own.
void contraction(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* left = operand(builder, Kind::floating, 1, 4);
  if (left == nullptr) {
    return;
  }
  const Ints shared = mapped(draw_dims(builder, left->rank(), 2), [&](int64_t dim) {
    return static_cast<int64_t>(from_front(dim, left->rank()));
  });
  Extents sizes = mapped(shared, [&](int64_t dim) { return builder.extent(*left, dim); });
  sizes.push_back(draw_extent(builder, 9));
  const Item* right = operand_sized(builder, left->dtype, sizes);
  if (right == nullptr) {
    return;
  }
  if (op.name == "tensordot") {
    builder.add(op, {*left, *right, Expr::list(shared),
                     Expr::list(shared.size() == 1 ? Ints{0} : Ints{0, 1})});
    return;
  }
  const std::string letters = std::string("abcd").substr(0, left->rank());
  std::string result;
  for (const size_t dim : choices.permutation(left->rank())) {
    result += choices.percent(contains(shared, static_cast<int64_t>(dim)) ? 30 : 90)
                  ? letters.substr(dim, 1)
                  : "";
  }
  builder.add(op, {formatted("{},{}z->{}z", letters,
                             join(shared, "", [&](int64_t dim) { return letters[dim]; }), result),
                   Expr::list(Exprs{*left, *right})});
}

constexpr auto matmuls_table = std::to_array<Rule>({
    {"matmul", product<1, 4>},
    {"matmul", product<2, 4>},
    {"mm", product<2, 2>},
    {"addmm", product<2, 2>},
    {"bmm", product<3, 3>},
    {"linear", linear},
    {"dot", of_vectors},
    {"outer", of_vectors},
    {"mm", product<2, 2>},
    {"addmm", product<2, 2>},
    {"linear", linear},
    {"baddbmm", product<3, 3>},
    {"addbmm", product<3, 3>},
    {"vdot", of_vectors},
    {"inner", of_vectors},
    {"mv", matrix_and_vectors},
    {"addmv", matrix_and_vectors},
    {"addr", matrix_and_vectors},
    {"einsum", contraction},
    {"tensordot", contraction},
});

}  // namespace

std::span<const Rule> matmul_rules() {
  return matmuls_table;
}

}  // namespace skew

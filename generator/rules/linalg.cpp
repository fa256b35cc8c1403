// Linear algebra. Left out are the factors that are open up to a sign: eigenvectors and singular
// vectors.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

// Perhaps a batch of them. Adding the identity to A A^T makes it regular, and positive definite.
const Item* square_matrix(Builder& builder, bool definite) {
  const Extent side = draw_extent(builder, 6);
  Extents sizes{side, side};
  if (builder.choices().percent(40)) {
    insert_at(sizes, 0, draw_extent(builder, 3));
  }
  const DType dtype = draw_dtype(builder, Kind::spectral);
  Sketch add(builder);
  Expr matrix = add.tensor(dtype, sizes);
  if (definite) {
    const Expr product = add("matmul", {matrix, add("transpose.int", {matrix, -2, -1})});
    matrix = add("add.Tensor", {product, add("eye", {side.expr}, {{"dtype", dtype}})});
  }
  return add.item(matrix);
}

template <bool Definite>
void of_square(Builder& builder, const Operator& op) {
  if (const Item* matrix = square_matrix(builder, Definite && !builder.errs(30))) {
    add_by_schema(builder, op, *matrix);
  }
}

void of_triples(Builder& builder, const Operator& op) {
  Extents sizes = draw_extents(builder, builder.choices().below(3));
  const size_t dim = builder.choices().below(sizes.size() + 1);
  insert_at(sizes, dim, builder.constant(3));
  if (const Item* x = operand_sized(builder, builder.floating(), sizes)) {
    add_by_schema(builder, op, *x, {{"dim", static_cast<int64_t>(dim)}});
  }
}

void matrix_norm(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::spectral, 2, 4)) {
    const std::vector<size_t> order = builder.choices().permutation(x->rank());
    add_by_schema(builder, op, *x, {{"dim", Expr::list(Ints(order.begin(), order.begin() + 2))}});
  }
}

constexpr auto linalg_table = std::to_array<Rule>({
    {"linalg_inv", of_square<true>},
    {"linalg_cholesky", of_square<true>},
    {"linalg_solve", of_square<true>},
    {"linalg_solve_triangular", of_square<true>},
    {"linalg_eigvalsh", of_square<true>},
    {"cholesky_inverse", of_square<true>},
    {"cholesky_solve", of_square<true>},
    {"triangular_solve", of_square<true>},
    {"linalg_pinv.atol_rtol_float", of_square<true>},
    {"logdet", of_square<true>},
    {"linalg_det", of_square<false>},
    {"linalg_slogdet", of_square<false>},
    {"linalg_matrix_exp", of_square<false>},
    {"linalg_matrix_power", of_square<false>},
    {"linalg_svdvals", by_schema<Kind::spectral, 2, 3>},
    {"linalg_qr", by_schema<Kind::spectral, 2, 3>},
    {"geqrf", by_schema<Kind::spectral, 2, 3>},
    {"linalg_lu", by_schema<Kind::spectral, 2, 3>},
    {"linalg_matrix_norm", matrix_norm},
    {"cdist", squaring<Kind::spectral, 2, 3>},
    {"linalg_cross", of_triples},
});

}  // namespace

std::span<const Rule> linalg_rules() {
  return linalg_table;
}

}  // namespace skew

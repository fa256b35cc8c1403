// Reductions, scans and sorting.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

// The order of ties is open unless the sort is stable.
void sort(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered)) {
    builder.add(op, {*x},
                {{"stable", !builder.choices().percent(30)},
                 {"dim", draw_dim(builder, x->rank())},
                 {"descending", builder.choices().percent(50)}});
  }
}

void ranked(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered, 1)) {
    const int64_t dim = draw_dim(builder, x->rank());
    const int64_t most = builder.extent(*x, from_front(dim, x->rank())).least();
    NamedArguments given{{"k", builder.errs(30) ? most + 1 : builder.choices().between(1, most)},
                         {"dim", dim}};
    // Unsorted, its results may come in any order.
    if (op.position_of("sorted")) {
      given.emplace_back("sorted", true);
    }
    add_by_schema(builder, op, *x, std::move(given));
  }
}

void histogram(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::spectral)) {
    add_by_schema(builder, op, *x, {{"min", -2}, {"max", builder.choices().pick({1, 3})}});
  }
}

constexpr auto reductions_table = std::to_array<Rule>({
    {"sum.dim_IntList", by_schema<Kind::real>},
    {"sum.dim_IntList", by_schema<Kind::any>},
    {"sum", by_schema<Kind::real>},
    {"amax", by_schema<Kind::real>},
    {"amin", by_schema<Kind::real>},
    {"max", by_schema<Kind::real>},
    {"min", by_schema<Kind::real>},
    {"prod.dim_int", by_schema<Kind::real>},
    {"prod", by_schema<Kind::real>},
    {"any.dim", by_schema<Kind::real>},
    {"all.dim", by_schema<Kind::real>},
    {"any", by_schema<Kind::real>},
    {"all", by_schema<Kind::real>},
    {"count_nonzero.dim_IntList", by_schema<Kind::real>},
    {"argmax", by_schema<Kind::ordered>},
    {"argmin", by_schema<Kind::ordered>},
    {"max.dim", by_schema<Kind::ordered>},
    {"min.dim", by_schema<Kind::ordered>},
    {"aminmax", by_schema<Kind::ordered>},
    {"median", by_schema<Kind::ordered>},
    {"median.dim", by_schema<Kind::ordered>},
    {"nanmedian", by_schema<Kind::ordered>},
    {"mode", by_schema<Kind::ordered>},
    {"mean.dim", by_schema<Kind::floating>},
    {"mean", by_schema<Kind::floating>},
    {"nansum", by_schema<Kind::floating>},
    {"nanmean", by_schema<Kind::floating>},
    {"logsumexp", by_schema<Kind::floating>},
    {"linalg_vector_norm", by_schema<Kind::floating>},
    {"linalg_norm", by_schema<Kind::floating, 1, 2>},
    {"norm.ScalarOpt_dim", by_schema<Kind::floating>},
    {"var.correction", by_schema<Kind::floating>},
    {"std.correction", by_schema<Kind::floating>},
    {"var_mean.correction", by_schema<Kind::floating>},
    {"std_mean.correction", by_schema<Kind::floating>},
    {"softmax.int", by_schema<Kind::floating>},
    {"log_softmax.int", by_schema<Kind::floating>},
    {"logcumsumexp", by_schema<Kind::floating>},
    {"dist", by_schema<Kind::floating>},
    {"cosine_similarity", by_schema<Kind::floating>},
    {"pairwise_distance", by_schema<Kind::floating, 1>},
    {"linalg_vecdot", by_schema<Kind::floating, 1>},
    {"trapezoid.dx", by_schema<Kind::floating, 1>},
    {"renorm", by_schema<Kind::floating, 2>},
    {"quantile.scalar", by_schema<Kind::spectral>},
    {"nanquantile.scalar", by_schema<Kind::spectral>},
    {"cumulative_trapezoid.dx", by_schema<Kind::floating, 1>},
    {"pdist", squaring<Kind::spectral, 2, 2>},
    {"all.dims", by_schema<Kind::real>},
    {"any.dims", by_schema<Kind::real>},
    {"nanmedian.dim", by_schema<Kind::ordered>},
    {"cumsum", by_schema<Kind::real>},
    {"cumsum", by_schema<Kind::real>},
    {"cumprod", by_schema<Kind::real>},
    {"cummax", by_schema<Kind::ordered>},
    {"cummin", by_schema<Kind::ordered>},
    {"diff", by_schema<Kind::real, 1>},
    {"trace", by_schema<Kind::ordered, 2, 2>},
    {"sort.stable", sort},
    {"argsort.stable", sort},
    {"topk", ranked},
    {"kthvalue", ranked},
    {"histc", histogram},
});

}  // namespace

std::span<const Rule> reduction_rules() {
  return reductions_table;
}

}  // namespace skew

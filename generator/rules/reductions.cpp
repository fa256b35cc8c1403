// Reductions, scans and normalisations.
#include <array>

#include "generator/rules/rules.h"

namespace skew {
namespace {

template <Kind Of>
void over_dims(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of)) {
    const Ints dims = draw_dims(builder, x->rank());
    NamedArguments named{{"keepdim", builder.choices().percent(45)}};
    if (op.position_of("correction") && builder.choices().percent(50)) {
      named.emplace_back("correction", builder.choices().pick({0, 1, 2}));
    }
    if (op.position_of("dtype") && builder.choices().percent(8)) {
      named.emplace_back("dtype", draw_dtype(builder, Kind::real));
    }
    builder.add(op, {*x, Expr::list(dims)}, std::move(named));
  }
}

template <Kind Of>
void over_dim(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of)) {
    builder.add(op, {*x, draw_dim(builder, x->rank()), builder.choices().percent(45)});
  }
}

void count_nonzero(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real)) {
    builder.add(op, {*x, Expr::list(draw_dims(builder, x->rank()))});
  }
}

// The order of ties is open unless the sort is stable.
void sort(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered)) {
    builder.add(op, {*x},
                {{"stable", !builder.choices().percent(30)},
                 {"dim", draw_dim(builder, x->rank())},
                 {"descending", builder.choices().percent(50)}});
  }
}

void top(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::ordered, 1)) {
    const int64_t dim = draw_dim(builder, x->rank());
    const int64_t most = builder.extent(*x, from_front(dim, x->rank())).least();
    builder.add(op, {*x, builder.choices().between(1, most), dim, builder.choices().percent(50)});
  }
}

void layer_norm(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, 1);
  if (x == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*x);
  sizes.erase(sizes.begin(),
              sizes.end() - (sizes.size() > 1 && builder.choices().percent(25) ? 2 : 1));
  Exprs arguments{*x, list_of(sizes)};
  for (int i = 0; i < 2; ++i) {
    const Item* affine =
        builder.choices().percent(50) ? operand_sized(builder, x->dtype, sizes) : nullptr;
    arguments.push_back(affine != nullptr ? Expr(*affine) : Expr());
  }
  builder.add(op, std::move(arguments));
}

constexpr auto rules = std::to_array<Rule>({
    {"sum.dim_IntList", over_dims<Kind::real>},
    {"sum.dim_IntList", over_dims<Kind::any>},
    {"sum", unary<Kind::real>},
    {"mean.dim", over_dims<Kind::floating>},
    {"amax", over_dims<Kind::real>},
    {"amin", over_dims<Kind::real>},
    {"max", unary<Kind::real>},
    {"prod.dim_int", over_dim<Kind::real>},
    {"any.dim", over_dim<Kind::real>},
    {"all.dim", over_dim<Kind::real>},
    {"argmax", over_dim<Kind::ordered>},
    {"argmin", over_dim<Kind::ordered>},
    {"min", unary<Kind::real>},
    {"nansum", over_dims<Kind::floating>},
    {"logsumexp", over_dims<Kind::floating>},
    {"count_nonzero.dim_IntList", count_nonzero},
    {"trace", unary<Kind::ordered, 2, 2>},
    {"sort.stable", sort},
    {"topk", top},
    {"var.correction", over_dims<Kind::floating>},
    {"std.correction", over_dims<Kind::floating>},
    {"var_mean.correction", over_dims<Kind::floating>},
    {"softmax.int", along_dim<Kind::floating>},
    {"log_softmax.int", along_dim<Kind::floating>},
    {"layer_norm", layer_norm},
    {"cumsum", along_dim<Kind::real>},
});

}  // namespace

std::span<const Rule> reduction_rules() {
  return rules;
}

}  // namespace skew

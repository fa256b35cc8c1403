// Loss functions.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"
#include "generator/sketch.h"

namespace skew {
namespace {

void of_probabilities(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  if (x != nullptr && op.name == "binary_cross_entropy" && !builder.errs(30)) {
    x = builder.add("sigmoid", {*x});
  }
  const Item* other =
      x != nullptr ? operand_sized(builder, x->dtype, builder.extents(*x)) : nullptr;
  const Item* target = other != nullptr ? builder.add("sigmoid", {*other}) : nullptr;
  if (target == nullptr) {
    return;
  }
  NamedArguments given{{"target", *target}};
  for (const char* name : {"weight", "pos_weight"}) {
    if (op.position_of(name) && builder.choices().percent(25)) {
      given.emplace_back(name, *other);
    }
  }
  add_by_schema(builder, op, *x, std::move(given));
}

// The target is 1 or -1.
void of_signs(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  const Item* other =
      x != nullptr ? operand_sized(builder, x->dtype, builder.extents(*x)) : nullptr;
  Sketch add(builder);
  const Expr sizes = add.take(other);
  if (const Item* target = add.item(add("copysign.Tensor", {add("ones_like", {sizes}), sizes}))) {
    add_by_schema(builder, op, *x, {{"target", *target}});
  }
}

template <size_t HighestRank>
void of_classes(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating, 1, HighestRank);
  if (x == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*x);
  const size_t dim = std::min<size_t>(x->rank() - 1, 1);
  const Extent classes = sizes[dim];
  erase_at(sizes, dim);
  const Item* target = index_input(builder, sizes, classes, Wraps::no);
  if (target == nullptr) {
    return;
  }
  NamedArguments given{{"target", *target}};
  if (const Item* weight =
          builder.choices().percent(30) ? operand_sized(builder, x->dtype, {classes}) : nullptr) {
    given.emplace_back("weight", *weight);
  }
  add_by_schema(builder, op, *x, std::move(given));
}

// Each sample's classes end at the first -1.
void of_several_classes(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating, 1, 2)) {
    const Extents sizes = builder.extents(*x);
    const Extent last = builder.constant(sizes.back().least() - 1);
    if (const Item* target = integer_input(builder, sizes, -1, last)) {
      add_by_schema(builder, op, *x, {{"target", *target}});
    }
  }
}

void of_pairs(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::floating, 2, 2)) {
    Sketch add(builder);
    const Expr any = add.tensor(x->dtype, {builder.extent(*x, 0)});
    if (const Item* target = add.item(add("copysign.Tensor", {add("ones_like", {any}), any}))) {
      add_by_schema(builder, op, *x, {{"target", *target}});
    }
  }
}

constexpr auto losses_table = std::to_array<Rule>({
    {"mse_loss", by_schema<Kind::floating>},
    {"l1_loss", by_schema<Kind::floating>},
    {"smooth_l1_loss", by_schema<Kind::floating>},
    {"huber_loss", by_schema<Kind::floating>},
    {"binary_cross_entropy", of_probabilities},
    {"binary_cross_entropy_with_logits", of_probabilities},
    {"kl_div", of_probabilities},
    {"soft_margin_loss", of_signs},
    {"hinge_embedding_loss", of_signs},
    {"margin_ranking_loss", of_signs},
    {"cross_entropy_loss", of_classes<4>},
    {"cross_entropy_loss", of_classes<4>},
    {"nll_loss_nd", of_classes<4>},
    {"multi_margin_loss", of_classes<2>},
    {"multilabel_margin_loss", of_several_classes},
    {"cosine_embedding_loss", of_pairs},
    {"triplet_margin_loss", by_schema<Kind::floating, 1, 2>},
    {"poisson_nll_loss", of_probabilities},
});

}  // namespace

std::span<const Rule> loss_rules() {
  return losses_table;
}

}  // namespace skew

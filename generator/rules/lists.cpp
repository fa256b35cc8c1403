// The operators with which optimizers work on all parameters at once.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// Each list has a tensor like each of the first one's, which need not be alike.
void on_lists(Builder& builder, const Operator& op) {
  std::vector<const Item*> first(builder.choices().pick({2, 3, 1}));
  std::ranges::generate(first, [&] { return operand(builder, Kind::ordered, 0, 3); });
  NamedArguments lists;
  for (const Parameter& parameter : op.parameters) {
    if (parameter.type.base == BaseType::tensor && !contains(first, nullptr)) {
      const auto items = lists.empty() ? first : mapped(first, [&](const Item* x) {
        return operand_sized(builder, x->dtype, builder.extents(*x));
      });
      if (contains(items, nullptr)) {
        return;
      }
      lists.emplace_back(parameter.name,
                         Expr::list(mapped(items, [](const Item* x) { return Expr(*x); })));
    }
  }
  if (!lists.empty()) {
    add_by_schema(builder, op, *first.front(), std::move(lists));
  }
}

constexpr auto lists_table = std::to_array<Rule>({
    {"_foreach_add.List", on_lists},
    {"_foreach_sub.Scalar", on_lists},
    {"_foreach_mul.List", on_lists},
    {"_foreach_mul.Scalar", on_lists},
    {"_foreach_div.List", on_lists},
    {"_foreach_addcmul.Scalar", on_lists},
    {"_foreach_addcdiv.Scalar", on_lists},
    {"_foreach_lerp.Scalar", on_lists},
    {"_foreach_maximum.List", on_lists},
    {"_foreach_clamp_max.Scalar", on_lists},
    {"_foreach_abs", on_lists},
    {"_foreach_neg", on_lists},
    {"_foreach_sign", on_lists},
    {"_foreach_sqrt", on_lists},
    {"_foreach_reciprocal", on_lists},
});

}  // namespace

std::span<const Rule> list_rules() {
  return lists_table;
}

}  // namespace skew

#include "compiler/lowering/rules/rules.h"

#include <unordered_map>

namespace skew::compiler {
namespace {

template <typename Visit>
void for_each_rule(const Visit& visit) {
  for (const std::span<const Rule> group :
       {pointwise_rules(), activation_rules(), selection_rules(), reduction_rules(), view_rules(),
        copy_rules(), indexing_rules(), write_rules(), decomposition_rules(), matmul_rules(),
        library_rules(), attention_rules(), fft_rules()}) {
    for (const Rule& rule : group) {
      for (const std::string_view name : split(rule.overloads, ' ')) {
        visit(operator_named(name), rule);
      }
    }
  }
}

}  // namespace

std::vector<const Operator*> ruled_operators() {
  std::vector<const Operator*> operators;
  for_each_rule([&](const Operator& op, const Rule&) { operators.push_back(&op); });
  return operators;
}

const Rule* rule_for(const Operator& op) {
  static const auto by_operator = [] {
    std::unordered_map<const Operator*, const Rule*> table;
    for_each_rule([&](const Operator& known, const Rule& rule) { table.emplace(&known, &rule); });
    return table;
  }();
  if (const auto found = by_operator.find(&op); found != by_operator.end()) {
    return found->second;
  }
  if (!op.name.ends_with('_') || op.traits.writes_metadata) {
    return nullptr;
  }
  const auto twin = by_operator.find(twin_of(op));
  return twin != by_operator.end() && twin->second->treatment == Treatment::loops ? &in_place_rule()
                                                                                  : nullptr;
}

}  // namespace skew::compiler

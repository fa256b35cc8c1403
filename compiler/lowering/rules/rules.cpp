#include "compiler/lowering/rules/rules.h"

#include <unordered_map>

namespace skew::compiler {

std::vector<const Rule*> all_rules() {
  std::vector<const Rule*> rules;
  for (const std::span<const Rule> group :
       {pointwise_rules(), reduction_rules(), view_rules(), copy_rules(), library_rules(),
        attention_rules(), fft_rules()}) {
    for (const Rule& rule : group) {
      rules.push_back(&rule);
    }
  }
  return rules;
}

const Rule* rule_for(const Operator& op) {
  static const auto by_operator = [] {
    std::unordered_map<const Operator*, const Rule*> table;
    for (const Rule* rule : all_rules()) {
      for (const std::string_view name : split(rule->overloads, ' ')) {
        table.emplace(&operator_named(name), rule);
      }
    }
    return table;
  }();
  const auto found = by_operator.find(&op);
  return found == by_operator.end() ? nullptr : found->second;
}

}  // namespace skew::compiler

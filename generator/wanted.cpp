#include "generator/wanted.h"

#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "generator/steps.h"

namespace skew {
namespace {

bool is_named(const Operator& op, std::string_view name) {
  return op.name == name || op.full_name() == name || op.full_name() + ".default" == name;
}

// For the parameters that rules leave alone, since little else depends on them.
Values rare_values_for(const std::string& parameter) {
  static const std::map<std::string, Values> table{
      {"base", {2.0, 0.5}},
      {"copy", {true}},
      {"dtype", {DType::float64, DType::float16, DType::int32}},
      {"input_scale", {0.5, 2.0}},
      {"memory_format", {Keyword::contiguous_format, Keyword::channels_last}},
      {"minlength", {3, 20}},
      {"scale", {0.5, 2.0}},
      {"scale_grad_by_freq", {true}},
      {"side", {std::string("right")}},
      {"value", {2.0, -1.0}}};
  const auto found = table.find(parameter);
  return found == table.end() ? Values() : found->second;
}

void vary_arguments(Builder& builder, const Operator& op) {
  if (!builder.can_retract() || builder.nodes().back().op != &op) {
    return;
  }
  NamedArguments usual;
  NamedArguments varied;
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const Node& node = builder.nodes().back();
    const Values rare = node.has_default(i) ? rare_values_for(op.parameters[i].name) : Values();
    usual.emplace_back(op.parameters[i].name, node.arguments[i]);
    varied.push_back(usual.back());
    if (!rare.empty() && builder.choices().percent(35)) {
      varied.back().second = builder.choices().pick_from(rare);
    }
  }
  if (varied != usual) {
    builder.retract();
    if (const size_t before = builder.nodes().size();
        builder.add(op, {}, std::move(varied)) == nullptr && builder.nodes().size() == before) {
      builder.add(op, {}, std::move(usual));
    }
  }
}

}  // namespace

WantedOperator::WantedOperator(std::string_view given, const Menu& menu)
    : name(given.starts_with("aten.") ? given.substr(given.find('.') + 1) : given) {
  std::vector<std::string> names;
  std::vector<Menu::Entry> twins;
  for (const Menu::Group& group : default_menu().groups()) {
    for (const Menu::Entry& entry : group.entries) {
      names.push_back(entry.op->name);
      if (is_named(*entry.op, name)) {
        (entry.manner == Menu::Manner::out ? twins : entries).push_back(entry);
      } else if (entry.op->name == name + '_') {
        twins.push_back(entry);
      }
    }
  }
  if (entries.empty()) {
    sort_unique(names);
    throw InputError(overloads_of(name.substr(0, name.find('.'))).empty()
                         ? unknown_name("operator", name, names)
                         : formatted("the generator cannot draw the operator {}", in_quotes(name)));
  }
  if (menu.rules_out(*entries.front().op)) {
    throw InputError(formatted("the profile {} rules out the operator {}", menu.profile().name,
                               in_quotes(name)));
  }
  // They share most of a lowering, so the twins get a small part.
  constexpr size_t own_for_each_twin = 8;
  for (const std::vector own = entries; entries.size() < own_for_each_twin * twins.size();) {
    append(entries, own);
  }
  append(entries, twins);
}

WantedOperator::WantedOperator(const Menu::Entry& entry) : name(entry.op->name), entries{entry} {}

bool WantedOperator::is_in(const Graph& graph) const {
  return std::ranges::any_of(graph.nodes,
                             [&](const Node& node) { return is_named(*node.op, name); });
}

void grow_around(std::span<const WantedOperator> wanted, Builder& builder, Stepper& stepper) {
  Choices& choices = builder.choices();
  const int64_t most = builder.options().menu->profile().most_steps;
  const auto uses = static_cast<size_t>(choices.between((most + 1) / 2, most));
  const size_t first = choices.below(wanted.size());
  for (size_t use = 0; use < std::max(uses, wanted.size()) && builder.can_grow(); ++use) {
    const std::vector<Menu::Entry>& entries = wanted[(first + use) % wanted.size()].entries;
    builder.start_afresh();
    const bool has_producer = choices.percent(25) && stepper.step();
    bool is_added = false;
    for (int tries = 0; tries < 3 && !is_added; ++tries) {
      const Menu::Entry& entry = choices.pick_from(entries);
      is_added = stepper.step(entry, has_producer && tries == 0);
      if (is_added) {
        vary_arguments(builder, *entry.op);
      }
    }
    if (is_added && choices.percent(15)) {
      stepper.step(stepper.draw(), true);
    }
  }
}

}  // namespace skew

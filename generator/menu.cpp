#include "generator/menu.h"

#include <cmath>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

using Manner = Menu::Manner;

struct Section {
  std::string_view name;
  std::vector<std::span<const Rule>> tables;
  Manner manner = Manner::fresh;
};

const std::vector<Section>& all_sections() {
  static const std::vector<Section> sections{
      {"pointwise", {pointwise_rules()}},
      {"special", {special_rules(), list_rules()}},
      {"reductions", {reduction_rules()}},
      {"views", {view_rules()}},
      {"copies", {copy_rules()}},
      {"constructors", {constructor_rules()}},
      {"casts", {cast_rules()}},
      {"indexing", {indexing_rules()}},
      {"matmuls", {matmul_rules()}},
      {"linalg", {linalg_rules()}},
      {"attention", {attention_rules()}},
      {"ffts", {fft_rules()}},
      {"strided", {strided_rules()}},
      {"unbacked", {unbacked_rules()}},
      {"layers", {layer_rules()}},
      {"spatial", {spatial_rules()}},
      {"losses", {loss_rules()}},
      {"writes", {write_rules()}},
      {"in_place",
       {pointwise_rules(), special_rules(), indexing_rules(), indexing_rules(), reduction_rules(),
        matmul_rules()},
       Manner::in_place},
      {"out",
       {pointwise_rules(), reduction_rules(), matmul_rules(), indexing_rules()},
       Manner::out},
      {"structure", {structure_rules()}},
      {"motifs", {motif_rules(), model_rules()}},
      {"kernels", {kernel_rules()}},
  };
  return sections;
}

// Null if the operator does not come in this manner, or not in public.
const Operator* operator_for(const Rule& rule, Manner manner) {
  const Operator& op = operator_named(rule.op);
  if (manner == Manner::in_place) {
    const Operator* twin = twin_of(op);
    return twin != nullptr && twin->traits.python.method ? twin : nullptr;
  }
  return manner == Manner::fresh || out_twin_of(op) != nullptr ? &op : nullptr;
}

}  // namespace

Menu::Menu(Profile profile, const std::function<double(const Operator&)>& favour)
    : profile_(std::move(profile)) {
  constexpr double resolution = 2000;
  int64_t total = 0;
  int64_t count = 0;
  for (const Section& section : all_sections()) {
    const auto share = profile_.groups.find(std::string(section.name));
    if (share == profile_.groups.end()) {
      continue;
    }
    Group group{.name = section.name};
    for (const std::span<const Rule> table : section.tables) {
      for (const Rule& rule : table) {
        if (const Operator* op = operator_for(rule, section.manner)) {
          group.entries.push_back(
              {.rule = &rule,
               .op = op,
               .manner = section.manner,
               .key = stable_hash(op->full_name()) + static_cast<uint64_t>(section.manner)});
        }
      }
    }
    const double usual = resolution * share->second / static_cast<double>(group.entries.size());
    for (Entry& entry : group.entries) {
      entry.weight = static_cast<int64_t>(
          std::ceil(usual * factor_on(*entry.op) * (favour ? favour(*entry.op) : 1)));
      group.weight += entry.weight;
    }
    std::erase_if(group.entries, [](const Entry& entry) { return entry.weight == 0; });
    if (group.weight > 0) {
      total += group.weight;
      count += std::ssize(group.entries);
      mean_weight_ = total / count;
      groups_.push_back(std::move(group));
    }
  }
  for (const auto& [name, percent] : profile_.shares) {
    Profile other = load_profile(name);
    other.shares.clear();
    for (const auto& [op, factor] : profile_.operators) {
      other.operators.try_emplace(op, 1).first->second *= factor;
    }
    if (auto menu = std::make_shared<const Menu>(std::move(other), favour);
        !menu->groups().empty()) {
      shares_.push_back({percent, std::move(menu)});
    }
  }
}

// An in-place twin goes with its operator, unless it is named itself.
double Menu::factor_on(const Operator& op) const {
  auto found = profile_.operators.find(op.name);
  if (found == profile_.operators.end() && op.name.ends_with('_')) {
    found = profile_.operators.find(op.name.substr(0, op.name.size() - 1));
  }
  return found == profile_.operators.end() ? 1 : found->second;
}

bool Menu::gives_programs() const {
  const auto of_programs =
      std::span(profile_.features).subspan(static_cast<size_t>(Feature::control));
  return std::ranges::any_of(of_programs, std::identity()) ||
         std::ranges::any_of(shares_,
                             [](const Share& share) { return share.menu->gives_programs(); });
}

bool Menu::draws(std::string_view name) const {
  const auto has_it = [&](const Group& group) {
    return std::ranges::any_of(group.entries, [&](const Entry& entry) {
      return entry.rule->op.substr(0, entry.rule->op.find('.')) == name;
    });
  };
  return std::ranges::any_of(groups_, has_it) ||
         std::ranges::any_of(shares_, [&](const Share& share) { return share.menu->draws(name); });
}

bool Menu::rules_out(const Operator& op) const {
  return !profile_.operators.empty() && factor_on(op) == 0;
}

const Menu& default_menu() {
  static const Menu menu(load_profile("default"));
  return menu;
}

std::vector<std::string> group_names() {
  return mapped(all_sections(), [](const Section& section) { return std::string(section.name); });
}

std::vector<std::string> generated_operators() {
  std::vector<std::string> names;
  for (const Section& section : all_sections()) {
    for (const std::span<const Rule> table : section.tables) {
      append(names, mapped(table, [](const Rule& rule) {
               return std::string(rule.op.substr(0, rule.op.find('.')));
             }));
    }
  }
  sort_unique(names);
  return names;
}

}  // namespace skew

#include "compiler/settings.h"

#include <algorithm>
#include <array>
#include <variant>

#include "base/algorithm.h"

namespace skew::compiler {
namespace {

struct Option {
  std::string_view name;
  std::variant<bool Settings::*, int64_t Settings::*, std::string Settings::*> member;
  enum class Use : uint8_t { any, cuda, bisection } use = Use::any;
};

constexpr std::array all_options{
    Option{"builtin.functionalize", &Settings::functionalize},
    Option{"builtin.decompose", &Settings::decompose},
    Option{"builtin.predict_layouts", &Settings::predict_layouts},
    Option{"builtin.pad_matmuls", &Settings::pad_matmuls},
    Option{"builtin.split_pieces", &Settings::split_pieces},
    Option{"builtin.eliminate_repeats", &Settings::eliminate_repeats},
    Option{"builtin.fuse", &Settings::fuse},
    Option{"builtin.simplify", &Settings::simplify},
    Option{"builtin.reinplace", &Settings::reinplace},
    Option{"builtin.merge_loops", &Settings::merge_loops},
    Option{"builtin.tile_reductions", &Settings::tile_reductions},
    Option{"builtin.vector_width", &Settings::vector_width},
    Option{"builtin.autotune", &Settings::autotune},
    Option{"builtin.combo_kernels", &Settings::combo_kernels},
    Option{"builtin.reuse_buffers", &Settings::reuse_buffers},
    Option{"builtin.reorder_reductions", &Settings::reorder_reductions},
    Option{"builtin.split_reductions", &Settings::split_reductions, Option::Use::cuda},
    Option{"builtin.most_passes", &Settings::most_passes, Option::Use::bisection},
    Option{"builtin.without", &Settings::without, Option::Use::bisection},
};

void assign(bool& setting, const std::string& name, const Value& value) {
  if (!value.is<bool>()) {
    throw InputError(formatted("the option {} must be true or false", name));
  }
  setting = value.as<bool>();
}

void assign(int64_t& setting, const std::string& name, const Value& value) {
  constexpr int64_t most = 1024;
  if (!value.is<int64_t>() || value.as<int64_t>() < 0 || value.as<int64_t>() > most) {
    throw InputError(formatted("the option {} must be an integer from 0 to {}", name, most));
  }
  setting = value.as<int64_t>();
}

void assign(std::string& setting, const std::string& name, const Value& value) {
  if (!value.is<std::string>()) {
    throw InputError(formatted("the option {} must be a string", name));
  }
  setting = value.as<std::string>();
}

std::vector<std::pair<std::string, Values>> choices_of(Option::Use use) {
  std::vector<std::pair<std::string, Values>> choices;
  for (const Option& row : all_options) {
    if (row.use == use) {
      const auto* flag = std::get_if<bool Settings::*>(&row.member);
      choices.emplace_back(row.name,
                           flag != nullptr ? Values{!(Settings().**flag)} : Values{4, 8, 16});
    }
  }
  return choices;
}

}  // namespace

bool Settings::goes_without(std::string_view part) const {
  return !without.empty() && contains(split(without, ' '), part);
}

std::string_view lowering_name(const Operator& op) {
  const std::string_view name = op.name;
  return name.ends_with('_') ? name.substr(0, name.size() - 1) : name;
}

void apply_options(const Options& options, Settings& settings) {
  for (const auto& option : options) {
    const std::string& name = option.first;
    if (!name.starts_with("builtin.")) {
      continue;
    }
    const auto* found = std::ranges::find(all_options, name, &Option::name);
    if (found == all_options.end()) {
      const auto known =
          mapped(all_options, [](const Option& row) { return std::string(row.name); });
      throw InputError(unknown_name("option", name, known));
    }
    std::visit([&](auto member) { assign(settings.*member, name, option.second); }, found->member);
  }
}

std::vector<std::pair<std::string, Values>> option_choices() {
  return choices_of(Option::Use::any);
}

std::vector<std::pair<std::string, Values>> cuda_option_choices() {
  return choices_of(Option::Use::cuda);
}

}  // namespace skew::compiler

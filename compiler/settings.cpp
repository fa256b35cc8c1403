#include "compiler/settings.h"

#include <algorithm>
#include <array>

#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

struct Switch {
  std::string_view name;
  bool Settings::* member;
};

constexpr std::array switches{
    Switch{"builtin.fuse", &Settings::fuse},
    Switch{"builtin.merge_loops", &Settings::merge_loops},
    Switch{"builtin.reuse_buffers", &Settings::reuse_buffers},
};

}  // namespace

void apply_options(const Options& options, Settings& settings) {
  for (const auto& [name, value] : options) {
    if (!name.starts_with("builtin.")) {
      continue;
    }
    const auto* found = std::ranges::find(switches, name, &Switch::name);
    if (found == switches.end()) {
      const auto known = mapped(switches, [](const Switch& row) { return std::string(row.name); });
      throw InputError(unknown_name("option", name, known));
    }
    if (!value.is<bool>()) {
      throw InputError(formatted("the option {} must be true or false", name));
    }
    settings.*(found->member) = value.as<bool>();
  }
}

std::vector<std::pair<std::string, Values>> option_choices() {
  return mapped(switches, [](const Switch& row) {
    return std::pair(std::string(row.name), Values{!(Settings().*row.member)});
  });
}

}  // namespace skew::compiler

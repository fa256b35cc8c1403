// `skew list` and `skew profile`.
#include <algorithm>
#include <iostream>

#include <unistd.h>

#include "base/algorithm.h"
#include "fuzz/commands/commands.h"
#include "generator/menu.h"
#include "targets/catalogue.h"

namespace skew {
namespace {

using Row = std::pair<std::string, std::string>;

// The first row is the header.
std::vector<Row> rows_for(Topic topic, std::vector<std::string> targets) {
  std::vector<Row> rows;
  switch (topic) {
    case Topic::ops:
      rows = {{"OPERATOR", "IN THE BUILT-IN COMPILER"}};
      append(rows, operator_treatments(generated_operators()));
      break;
    case Topic::faults:
      rows = {{"FAULT", "WHAT GOES WRONG"}};
      append(rows, plantable_faults());
      break;
    case Topic::profiles:
      rows = {{"PROFILE", "CASES"}};
      for (const std::string& name : profile_names()) {
        rows.emplace_back(name, load_profile(name).about);
      }
      break;
    case Topic::targets:
      rows = {{"TARGET", ""}};
      append(targets, target_names());
      append(rows, mapped(targets, [](const std::string& name) { return Row(name, ""); }));
      break;
  }
  return rows;
}

}  // namespace

Exit profile_command(const std::string& name) {
  std::cout << profile_text(name);
  return Exit::fine;
}

Exit list_command(Topic topic, const std::vector<std::string>& own_targets) {
  const std::vector<Row> rows = rows_for(topic, own_targets);
  const size_t width =
      std::ranges::max(mapped(rows, [](const Row& row) { return row.first.size(); }));
  for (const auto& [name, note] : std::span(rows).subspan(isatty(STDOUT_FILENO) != 0 ? 0 : 1)) {
    std::cout << trimmed(formatted("{:{}}  {}", name, width, note)) << '\n';
  }
  return Exit::fine;
}

}  // namespace skew

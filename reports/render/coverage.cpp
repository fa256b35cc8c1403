#include "reports/render/coverage.h"

#include <algorithm>

#include "base/algorithm.h"
#include "reports/render/markup.h"
#include "reports/render/terminal.h"

namespace skew {
namespace {

struct FileShare {
  std::string name;
  uint64_t reached = 0;
  uint64_t all = 0;
};

// Those with the most branches left come first.
std::vector<FileShare> file_shares(const CompilerCoverage& coverage) {
  std::vector<FileShare> files;
  for (const auto& [name, all] : coverage.atlas.branch_counts) {
    const auto found = coverage.reach.branches.find(name);
    const uint64_t reached = found == coverage.reach.branches.end() ? 0 : found->second.size();
    files.push_back({name, std::min(reached, all), all});
  }
  std::ranges::stable_sort(files, std::greater(),
                           [](const FileShare& file) { return file.all - file.reached; });
  return files;
}

std::vector<std::string> rules_that(bool fired, const CompilerCoverage& coverage,
                                    const std::string& kind) {
  const auto found = coverage.reach.rules.find(kind);
  std::vector<std::string> names;
  for (const std::string& name : coverage.atlas.rules.at(kind)) {
    if (fired == (found != coverage.reach.rules.end() && found->second.contains(name))) {
      names.push_back(name);
    }
  }
  return names;
}

std::string folded_list(const std::string& title, const std::vector<std::string>& names) {
  return formatted("<details><summary>{} <small>{}</small></summary>{}</details>",
                   markup_text(title), names.size(), markup_text(join(names, ", ")));
}

}  // namespace

std::string coverage_text(const std::string& name, const CompilerCoverage& coverage) {
  uint64_t all = 0;
  for (const auto& [file, count] : coverage.atlas.branch_counts) {
    all += count;
  }
  const uint64_t reached = coverage.reach.branch_count();
  std::string text = formatted("{}: {} of {} branches", name, reached, all);
  if (coverage.inherited > 0) {
    text += formatted(" ({} beyond the history's)", reached - coverage.inherited);
  }
  for (const auto& [kind, names] : coverage.atlas.rules) {
    text += formatted(", {} of {} {}", rules_that(true, coverage, kind).size(), names.size(), kind);
  }
  return one_line(text);
}

std::string coverage_html(const std::string& name, const CompilerCoverage& coverage) {
  std::string rows;
  std::vector<std::string> untouched;
  for (const FileShare& file : file_shares(coverage)) {
    if (file.reached == 0) {
      untouched.push_back(file.name);
      continue;
    }
    rows += formatted(
        R"(<tr><th>{0}</th><td><div class="bar"><i style="width:{1}"></i></div></td><td>{1}</td><td>{2}/{3}</td></tr>)",
        markup_text(file.name), percentage(file.reached, file.all), file.reached, file.all);
  }
  std::string lists = folded_list("files that were never reached", untouched);
  for (const auto& [kind, names] : coverage.atlas.rules) {
    lists += folded_list(kind + " that fired", rules_that(true, coverage, kind)) +
             folded_list(kind + " that never fired", rules_that(false, coverage, kind));
  }
  return formatted(
      R"(<h2>The compiler's coverage</h2><p>{} ({})</p><div class="columns"><section>)"
      R"(<h3>Branches, by how many are left</h3><div class="shares"><table>{}</table></div></section>)"
      "<section>{}</section></div>\n",
      markup_text(coverage_text(name, coverage)), markup_text(coverage.atlas.version), rows, lists);
}

}  // namespace skew

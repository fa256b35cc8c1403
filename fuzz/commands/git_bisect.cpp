#include "fuzz/commands/git_bisect.h"

#include "base/algorithm.h"
#include "fuzz/commands/subjects.h"

namespace skew {

std::vector<Verdict> failures_known_of(const std::filesystem::path& path) {
  std::vector<Verdict> kinds;
  if (!is_script(path)) {
    kinds = mapped(load_case_at(path).expectations, &Expectation::verdict);
    std::erase_if(kinds, [](Verdict verdict) { return !is_finding(verdict); });
  }
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  if (is_there(folder / "finding.json")) {
    kinds.push_back(read_finding(folder).kind);
  }
  return kinds;
}

Exit exit_for_bisection(const Replay& replay, Severity fail_on) {
  bool is_good = replay.errors.empty();
  for (const ReplayResult& result : replay.results) {
    const Verdict verdict = result.outcome.verdict;
    const std::vector<Verdict> sought = failures_known_of(result.path);
    const bool is_grave = is_finding(verdict) && Contract().severity_of(verdict) >= fail_on;
    if (!result.is_on_baseline && (sought.empty() ? is_grave : contains(sought, verdict))) {
      return Exit::unexpected;
    }
    is_good = is_good && (result.is_bystander || (!is_grave && !is_undecided(verdict) &&
                                                  result.outcome.unchecked.empty()));
  }
  return is_good ? Exit::fine : Exit::untestable;
}

}  // namespace skew

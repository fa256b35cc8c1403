#include "fuzz/campaign/recheck.h"

#include <deque>

#include "fuzz/process/sanitizer.h"
#include "fuzz/triage/checker.h"
#include "graph/support/algorithm.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

constexpr size_t batch_size = 16;

struct Entry {
  const Finding* finding;
  Case test;
};

// A pass would prove nothing without the back end or the sanitizer that it failed under.
bool could_show(const Finding& finding, const Selection& selection) {
  const std::optional<compiler::Backend> backend = compiler::backend_names.find(finding.stage);
  return finding.target == selection.target &&
         (!selection.backend || !backend || backend == selection.backend) &&
         (is_sanitized_build() || !finding.replay.ends_with(" --sanitize"));
}

std::vector<Entry> entries_due(const Selection& selection, const Ledger& ledger,
                               StatusLine& status) {
  std::vector<Entry> due;
  for (const auto& [id, finding] : ledger.memory().past()) {
    if (!could_show(finding, selection) || ledger.summary().rechecks.contains(id)) {
      continue;
    }
    try {
      Case test = load_case(ledger.memory().folder_of(id) / "case.yaml");
      if (test.device == selection.device) {
        due.push_back({&finding, on_selected_device(selection, std::move(test))});
      }
    } catch (const InputError& error) {
      status.say(formatted("Warning: cannot check a case of the history: {}", error.what()));
    }
  }
  return due;
}

Verdict verdict_on(const Entry& entry, std::deque<Checker>& checkers) {
  const Finding& finding = *entry.finding;
  const int chances = finding.is_flaky() ? 5 * finding.attempts / std::max(finding.repeats, 1) : 1;
  Verdict verdict = Verdict::pass;
  for (int chance = 0; chance < chances && !is_finding(verdict); ++chance) {
    for (Checker& checker : checkers) {
      verdict =
          is_finding(verdict) ? verdict : std::max(verdict, checker.check(entry.test).verdict);
    }
  }
  return verdict;
}

}  // namespace

void recheck_history(const Campaign& campaign, Ledger& ledger, StatusLine& status,
                     const std::function<bool()>& should_stop) {
  const Subject& subject = campaign.subject;
  const std::vector<Entry> due = entries_due(subject.selection, ledger, status);
  if (due.empty()) {
    return;
  }
  status.say(formatted("Checking {} of the history again", counted(due.size(), "finding")));
  std::deque<Checker> checkers;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    checkers.emplace_back(subject.with(selection));
  }
  ledger.note(checkers.front().facts());
  for (size_t start = 0; start < due.size() && !should_stop(); start += batch_size) {
    const std::span batch = std::span(due).subspan(start, std::min(batch_size, due.size() - start));
    checkers.front().prepare(mapped(batch, &Entry::test));
    for (const Entry& entry : batch) {
      ledger.note_recheck(*entry.finding, verdict_on(entry, checkers));
    }
    ledger.save();
  }
}

}  // namespace skew

#include "fuzz/campaign/recheck.h"

#include <deque>

#include "base/algorithm.h"
#include "base/process/sanitizer.h"
#include "fuzz/triage/checker.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

constexpr size_t batch_size = 16;

struct Entry {
  Finding finding;
  Case test;
};

// A pass would prove nothing without the back end or the sanitizer that it failed under.
bool could_show(const Finding& finding, const Selection& selection) {
  return finding.target == selection.target &&
         (selection.backend.empty() || !is_backend(finding.stage) ||
          finding.stage == selection.backend) &&
         (is_sanitized_build() || !finding.replay.ends_with(" --sanitize"));
}

std::vector<Entry> entries_due(const Selection& selection, Ledger& ledger, StatusLine& status) {
  std::map<std::string, std::pair<Finding, std::filesystem::path>> earlier;
  for (const auto& [id, finding] : ledger.memory().past()) {
    earlier.try_emplace(id, finding, ledger.memory().folder_of(id));
  }
  for (const Finding& finding : ledger.summary().findings) {
    if (finding.reduced && finding.last_run != ledger.summary().run) {
      earlier.try_emplace(finding.id, finding, ledger.folder_of(finding));
    }
  }
  std::vector<Entry> due;
  for (const auto& [id, place] : earlier) {
    const auto& [finding, folder] = place;
    if (!could_show(finding, selection) || ledger.summary().rechecks.contains(id)) {
      continue;
    }
    try {
      Case test = load_case(folder / "case.yaml");
      if (test.device == selection.device) {
        due.push_back({finding, on_selected_device(selection, std::move(test))});
      }
    } catch (const InputError& error) {
      status.say(formatted("Warning: cannot check an earlier finding's case: {}", error.what()));
      // So that nothing is taken for it by its signature alone.
      ledger.note_recheck(finding, {}, {.verdict = Verdict::skipped});
    }
  }
  return due;
}

Outcome outcome_of(const Entry& entry, std::deque<Checker>& checkers) {
  const Finding& finding = entry.finding;
  const int chances = finding.is_flaky() ? 5 * finding.attempts / std::max(finding.repeats, 1) : 1;
  Outcome worst;
  for (int chance = 0; chance < chances; ++chance) {
    for (Checker& checker : checkers) {
      Outcome outcome = checker.check(entry.test);
      if (symptom_of(outcome) == finding.symptom) {
        return outcome;
      }
      if (outcome.verdict > worst.verdict) {
        worst = std::move(outcome);
      }
    }
  }
  return worst;
}

}  // namespace

void recheck_history(const Campaign& campaign, Ledger& ledger, StatusLine& status,
                     const std::function<bool()>& should_stop) {
  const Subject& subject = campaign.subject;
  const std::vector<Entry> due = entries_due(subject.selection, ledger, status);
  if (due.empty()) {
    return;
  }
  status.say(formatted("Checking {} again", counted(due.size(), "earlier finding")));
  std::deque<Checker> checkers;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    checkers.emplace_back(selection);
  }
  ledger.note(checkers.front().facts());
  for (size_t start = 0; start < due.size() && !should_stop(); start += batch_size) {
    const std::span batch = std::span(due).subspan(start, std::min(batch_size, due.size() - start));
    checkers.front().prepare(mapped(batch, &Entry::test));
    for (const Entry& entry : batch) {
      ledger.note_recheck(entry.finding, entry.test, outcome_of(entry, checkers));
    }
    ledger.save();
  }
}

}  // namespace skew

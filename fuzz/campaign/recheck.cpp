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

std::string id_of(const ShippedBug& bug) {
  return "corpus-" + std::filesystem::path(bug.entry.name).stem().string();
}

// A short campaign is for something else, and so is one that tests a patch or waits for findings.
std::vector<ShippedBug> shipped_due(const Campaign& campaign, const Summary& summary) {
  constexpr double least_seconds = 180;
  constexpr uint64_t least_cases = 200;
  const Selection& selection = campaign.subject.selection;
  if (campaign.subject.baseline || !campaign.operators.empty() || campaign.most_findings ||
      selection.uses_gpu() || !selection.options.empty() ||
      campaign.seconds.value_or(least_seconds) < least_seconds ||
      campaign.cases.value_or(least_cases) < least_cases || !has_work_left(campaign, summary)) {
    return {};
  }
  std::vector<ShippedBug> bugs = shipped_bugs_for(selection);
  std::erase_if(bugs, [&](const ShippedBug& bug) {
    return bug.expectations.front().target != selection.target ||
           summary.rechecks.contains(id_of(bug)) ||
           stable_hash(bug.entry.name) % campaign.shard.count != campaign.shard.index;
  });
  // Short runs on other seeds then get to other cases.
  std::ranges::sort(bugs, {}, [&](const ShippedBug& bug) {
    return mix(stable_hash(bug.entry.name) ^ summary.seed);
  });
  return bugs;
}

Finding entry_for(const ShippedBug& bug, Verdict kind, const Selection& selection) {
  return {.id = id_of(bug),
          .kind = kind,
          .severity = selection.contract().severity_of(kind),
          .title = bug.test.title,
          .target = selection.target,
          .ops = operator_names(bug.test.graph),
          .count = 0,
          .reduced = true,
          .corpus = bug.entry,
          .status = Status::fixed,
          .note = bug.entry.note(),
          .link = bug.entry.link};
}

}  // namespace

void recheck_shipped(const Campaign& campaign, Ledger& ledger, StatusLine& status,
                     const std::function<bool()>& should_stop) {
  constexpr double share_of_time = 0.1;
  constexpr int passes_for_a_fix = 3;
  const Selection& selection = campaign.subject.selection;
  std::vector<ShippedBug> due = shipped_due(campaign, ledger.summary());
  if (due.empty()) {
    return;
  }
  Checker checker(selection);
  const TargetFacts& facts = checker.facts();
  ledger.note(facts);
  const auto expected = [&](const ShippedBug& bug) {
    return bug.expected_on(facts.torch_version).value_or(Verdict::pass);
  };
  std::erase_if(due, [&](const ShippedBug& bug) { return !is_finding(expected(bug)); });
  status.say(
      formatted("Checking whether {} of skew's corpus still show", counted(due.size(), "bug")));
  const Clock::time_point begun = Clock::now();
  const auto has_time = [&] {
    return !should_stop() &&
           (!campaign.seconds || seconds_since(begun) < share_of_time * *campaign.seconds);
  };
  for (size_t start = 0; start < due.size() && has_time(); start += batch_size) {
    const std::span batch = std::span(due).subspan(start, std::min(batch_size, due.size() - start));
    checker.prepare(mapped(batch, &ShippedBug::test));
    for (const ShippedBug& bug : batch) {
      // Some read stray memory, or need a build of their own, so one pass proves little.
      Verdict verdict = Verdict::pass;
      for (int tries = 0; tries < passes_for_a_fix && verdict == Verdict::pass; ++tries) {
        verdict = checker.check(bug.test).verdict;
      }
      ledger.note_shipped(entry_for(bug, expected(bug), selection), verdict);
    }
    ledger.save();
  }
}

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

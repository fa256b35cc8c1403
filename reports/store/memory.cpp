#include "reports/store/memory.h"

#include <algorithm>

#include "reports/store/coverage.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr double history_patience_seconds = 600;

bool passes_now(const std::string& id, const Settings& rechecks) {
  const auto found = rechecks.find(id);
  return found != rechecks.end() && found->second == verdict_names[Verdict::pass];
}

// A later run has had its say, so these have nothing to add.
bool is_ahead(const Finding& entry, const Runs& runs) {
  return entry.run > *runs.rbegin();
}

}  // namespace

std::string recheck_text(const Finding& finding, const Outcome& outcome) {
  const bool is_other = is_finding(outcome.verdict) && symptom_of(outcome) != finding.symptom;
  return std::string(is_other ? "other-failure" : verdict_names[outcome.verdict]);
}

bool no_longer_shows(const Finding& finding, const Settings& rechecks) {
  const auto found = rechecks.find(finding.id);
  return found != rechecks.end() && found->second != verdict_names[finding.kind];
}

Memory::Memory(Policy policy) : policy_(std::move(policy)) {
  const fs::path history = policy_.history;
  if (history.empty()) {
    return;
  }
  std::error_code ignored;
  if (fs::exists(history, ignored) && !fs::is_directory(history, ignored)) {
    throw InputError(formatted("{}: a history is a folder, and this is a file", history.string()));
  }
  if (is_there(history / "summary.json") || is_there(history / "run.json")) {
    throw InputError(
        formatted("{0} is a campaign, and a history needs a folder of its own. To start one from "
                  "it: skew merge {0} --out DIR --history HISTORY",
                  shell_word(history.string())));
  }
  for (Finding& finding : read_findings(history / "findings")) {
    past_[finding.id] = std::move(finding);
  }
}

fs::path Memory::folder_of(const std::string& id) const {
  return fs::path(policy_.history) / "findings" / id;
}

const KnownIssue* Memory::issue_for(const Finding& finding) const {
  const auto found = std::ranges::find_if(policy_.known, [&](const KnownIssue& issue) {
    return finding.answers_to(issue.signature) &&
           (issue.target.empty() || issue.target == finding.target);
  });
  return found == policy_.known.end() ? nullptr : &*found;
}

Status Memory::status_of(const Finding& finding, const Runs& runs, const Settings& rechecks) const {
  const auto found = past_.find(finding.id);
  const Finding* entry = found == past_.end() ? nullptr : &found->second;
  if (entry != nullptr && is_ahead(*entry, runs)) {
    return finding.status;
  }
  if (!runs.contains(finding.last_run)) {
    const bool stays_fixed = finding.status == Status::fixed && !rechecks.contains(finding.id);
    return stays_fixed || passes_now(finding.id, rechecks) ? Status::fixed : Status::known;
  }
  if (no_longer_shows(finding, rechecks)) {
    return Status::fresh;
  }
  const bool recorded = entry != nullptr && runs.contains(entry->run);
  if (entry != nullptr && entry->status == (recorded ? Status::regressed : Status::fixed)) {
    return Status::regressed;
  }
  if (entry == nullptr && !finding.corpus.was_fixed &&
      (finding.status == Status::fixed || finding.status == Status::regressed)) {
    return Status::regressed;
  }
  const bool is_first =
      entry == nullptr ? runs.contains(finding.run) : recorded && entry->status == Status::fresh;
  if (!is_first || issue_for(finding) != nullptr) {
    return Status::known;
  }
  if (finding.corpus.name.empty()) {
    return Status::fresh;
  }
  return finding.corpus.was_fixed ? Status::regressed : Status::known;
}

void Memory::label(Finding& finding, const Runs& runs, const Settings& rechecks) const {
  finding.status = status_of(finding, runs, rechecks);
  const KnownIssue* issue = issue_for(finding);
  finding.note = issue != nullptr ? issue->note : finding.corpus.note();
  finding.link = issue != nullptr ? issue->link : finding.corpus.link;
}

void Memory::label_all(Summary& summary, RunId run) const {
  for (Finding& finding : summary.findings) {
    label(finding, {run}, summary.rechecks);
  }
}

// An entry's case is replaced by one that is smaller, or that fails where its own no longer does.
void Memory::record_sighting(const fs::path& source, Finding finding, const Runs& runs,
                             const Settings& rechecks) const {
  const auto found = past_.find(finding.id);
  finding.run = *runs.rbegin();
  if (found != past_.end() && is_ahead(found->second, runs)) {
    return;
  }
  if (found != past_.end() && found->second.status != Status::fixed &&
      !no_longer_shows(finding, rechecks)) {
    const Finding& entry = found->second;
    if (!finding.is_better_than(entry) || is_edited(folder_of(entry.id), entry)) {
      return;
    }
    finding.status = entry.status;
    finding.run = entry.run;
  }
  write_finding(folder_of(finding.id), finding, read_attachments(source));
}

void Memory::review(const fs::path& folder, Summary& summary, const Runs& runs, bool record) {
  std::optional<FolderLock> lock;
  if (record && !summary.policy.history.empty()) {
    lock.emplace(summary.policy.history, history_patience_seconds);
    absorb_coverages(folder, summary.policy.history);
  }
  const Memory memory(summary.policy);
  std::map<std::string, Status> present;
  for (Finding& finding : summary.findings) {
    memory.label(finding, runs, summary.rechecks);
    present[finding.id] = finding.status;
    const fs::path source = folder / "findings" / finding.id;
    write_finding(source, finding);
    if (lock && finding.is_settled() && finding.status != Status::fixed &&
        (runs.contains(finding.last_run) || !memory.past_.contains(finding.id))) {
      memory.record_sighting(source, finding, runs, summary.rechecks);
    }
  }
  std::erase_if(summary.fixed, [](const Finding& entry) { return !entry.is_only_in_corpus(); });
  for (auto [id, entry] : memory.past_) {
    const auto here = present.find(id);
    const bool is_news = entry.status != Status::fixed || runs.contains(entry.run);
    if (!is_news || is_ahead(entry, runs) || !passes_now(id, summary.rechecks) ||
        (here != present.end() && here->second != Status::fixed)) {
      continue;
    }
    entry.status = Status::fixed;
    entry.run = *runs.rbegin();
    if (lock) {
      write_finding(memory.folder_of(id), entry);
    }
    if (here == present.end()) {
      summary.fixed.push_back(entry);
    }
  }
}

}  // namespace skew

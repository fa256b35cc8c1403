#include "fuzz/campaign/ledger.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

#include <unistd.h>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/cpu_time.h"
#include "fuzz/campaign/resuming.h"
#include "fuzz/version.h"
#include "reports/store/variants.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t most_kept_cases = 100;
constexpr size_t most_refusal_reasons = 500;

fs::path case_path(const fs::path& folder, const Lead& lead) {
  return folder / formatted("case-{}.yaml", lead.report.number);
}

std::map<uint64_t, fs::path> held_cases(const fs::path& campaign_folder) {
  std::map<uint64_t, fs::path> held;
  for (const fs::path& file : entries_of(campaign_folder / "unreduced")) {
    const std::string name = file.filename();
    const uint64_t number = std::strtoull(&name[name.find('-') + 1], nullptr, 10);
    if (name == formatted("case-{}.yaml", number)) {
      held.emplace(number, file);
    }
  }
  return held;
}

}  // namespace

Ledger::Ledger(const Campaign& campaign, StatusLine& status)
    : campaign_(campaign),
      status_(status),
      source_(campaign.subject.selection, campaign.profile,
              campaign.engine == Engine::libfuzzer ? fs::path() : campaign.corpus,
              campaign.operators),
      memory_(campaign.policy),
      cpu_when_saved_(cpu_seconds_used()) {
  // A run that never got to check a case, for want of the right --python say, binds nothing.
  std::optional<Summary> stored = read_summary(campaign.folder);
  if (stored && (stored->cases > 0 || !stored->findings.empty())) {
    check_resumable(campaign, source_, *stored);
    summary_ = std::move(*stored);
    source_.declines().add(summary_.declined);
    for (size_t lane = 0; lane < lane_count; ++lane) {
      source_.lane_of(lane).restore(summary_.steering[lane]);
    }
  } else {
    summary_ = {.seed = campaign.seed.value_or(stored ? stored->seed : std::random_device()()),
                .settings = settings_of(campaign, source_),
                .run = campaign.run,
                .lanes = std::vector<uint64_t>(lane_count)};
  }
  memory_.label_all(summary_, summary_.run);
  // With nothing left to do it is the last run over again, and ends as that did.
  if (summary_.run != campaign.run && has_work_left(campaign, summary_)) {
    summary_.run = campaign.run;
    summary_.rechecks.clear();
    summary_.fixed.clear();
  }
  // Those that it will meet again are counted again.
  if (has_work_left(campaign, summary_)) {
    summary_.uninvestigated = 0;
  }
  summary_.policy = campaign.policy;
  summary_.finished = false;
  summary_.ending = RunEnd::none;
  for (const Finding& finding : summary_.findings) {
    recounted_.insert(finding.id);
  }
  gather_leftovers();
  fs::create_directories(campaign.folder / "findings");
  save();
}

// The random engine comes to an uncounted case again by itself.
void Ledger::gather_leftovers() {
  for (const Finding& finding : summary_.findings) {
    if (const fs::path original = folder_of(finding) / "original.yaml";
        !finding.reduced && fs::exists(original)) {
      leftovers_.push_back(
          {{.number = finding.case_number}, read_file(original), true, finding.id});
    }
  }
  if (campaign_.engine != Engine::random) {
    for (const auto& [number, file] : held_cases(campaign_.folder)) {
      leftovers_.push_back({{.number = number}, read_file(file), true});
    }
  }
}

// A case that was held at a kill may need no investigation when it comes again.
void Ledger::release_counted_cases() const {
  for (const auto& [number, file] : held_cases(campaign_.folder)) {
    if (number / lane_count < summary_.lanes[number % lane_count]) {
      OwnFile{file}.remove();
    }
  }
}

std::optional<Lead> Ledger::take_leftover() {
  if (leftovers_.empty()) {
    return std::nullopt;
  }
  Lead lead = std::move(leftovers_.front());
  leftovers_.pop_front();
  return lead;
}

fs::path Ledger::folder_of(const Finding& finding) const {
  return campaign_.folder / "findings" / finding.id;
}

bool Ledger::still_fails(const Finding& entry) const {
  const auto found = summary_.rechecks.find(entry.id);
  return found != summary_.rechecks.end() && found->second == verdict_names[entry.kind];
}

// An earlier run found it, and what shows its signature now is another bug.
bool Ledger::is_outdated(const Finding& own) const {
  return own.run != summary_.run && no_longer_shows(own, summary_.rechecks);
}

std::vector<Finding> Ledger::known_findings() const {
  std::vector<Finding> known = summary_.findings;
  std::erase_if(known, [&](const Finding& own) { return is_outdated(own); });
  for (const auto& [id, entry] : memory_.past()) {
    if (still_fails(entry) &&
        std::ranges::find(summary_.findings, id, &Finding::id) == summary_.findings.end()) {
      known.push_back(entry);
    }
  }
  for (Finding& finding : known) {
    if (!finding.parts && renewed_.contains(finding.id)) {
      finding.parts = renewed_.at(finding.id);
    }
  }
  return known;
}

void Ledger::note_recheck(const Finding& entry, const Case& test, const Outcome& outcome) {
  summary_.rechecks[entry.id] = recheck_text(entry, outcome);
  if (!entry.parts && still_fails(entry)) {
    renewed_[entry.id] = signature_of(outcome, test);
  }
  if (entry.status == Status::fixed && still_fails(entry)) {
    file(Dossier{entry}, {.is_left_over = true});
  }
}

void Ledger::note_shipped(Finding entry, Verdict verdict) {
  summary_.rechecks[entry.id] = verdict_names[verdict];
  if (verdict == Verdict::pass) {
    summary_.fixed.push_back(std::move(entry));
  }
}

void Ledger::note(const TargetFacts& facts) {
  if (std::exchange(noted_, true)) {
    return;
  }
  if (const std::string& was = summary_.versions["torch"];
      !was.empty() && was != facts.torch_version) {
    throw FolderTaken(formatted("{} holds a campaign on PyTorch {}, not {}; give another --out",
                                campaign_.folder.string(), was, facts.torch_version));
  }
  summary_.versions = versions_of(facts);
  for (const std::string& warning : facts.warnings) {
    status_.say("Warning: " + warning);
  }
}

void Ledger::count(const CaseReport& report) {
  summary_.screened += report.screened;
  ++summary_.cases;
  ++summary_.lanes[report.number % lane_count];
  report.teach(source_);
  merge_into(summary_.declined, report.declined);
  if (report.outcome.verdict == Verdict::inconclusive) {
    ++summary_.inconclusive;
  } else if (report.outcome.verdict == Verdict::skipped) {
    ++summary_.skipped;
  } else if (report.outcome.verdict == Verdict::refused) {
    const std::string reason = normalised_message(report.outcome.cause);
    Counts& refusals = summary_.refusals;
    ++refusals[refusals.size() < most_refusal_reasons || refusals.contains(reason)
                   ? reason
                   : "other reasons"];
  }
  const auto add = [](Counts& counts, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      ++counts[name];
    }
  };
  if (report.outcome.verdict <= Verdict::inconclusive || is_finding(report.outcome.verdict)) {
    add(summary_.checked_by, report.checked_by);
  }
  add(summary_.features, report.features);
  add(summary_.operators, report.operators);
  for (const DType dtype : report.dtypes) {
    ++summary_.dtypes[std::string(dtype_names[dtype])];
  }
}

// A batch's first report comes after all of the batch's work, so its later ones correct the sum.
void Ledger::book(const CaseReport& report, double seconds) {
  summary_.job_seconds["screening"] += report.seconds_screening;
  summary_.job_seconds["generating"] += report.seconds_generating;
  summary_.job_seconds["checking"] +=
      seconds - report.seconds_screening - report.seconds_generating;
}

void Ledger::book(const Inquiry& inquiry, double seconds) {
  if (!inquiry.dossier) {
    summary_.job_seconds[inquiry.is_on_baseline ? "baseline" : "unconfirmed"] += seconds;
    return;
  }
  const bool is_repeat =
      (!inquiry.dossier->head.empty() && !inquiry.dossier->finding.reduced) ||
      contains(mapped(known_findings(), &Finding::id), inquiry.dossier->finding.id);
  summary_.job_seconds[is_repeat ? "repeats" : "reducing"] += seconds;
}

// After a kill, the case that a finding was made of may come once more.
void Ledger::count_sighting(Finding& finding, const Lead& lead) {
  if (!lead.is_left_over && (lead.report.number != finding.case_number || finding.count > 1)) {
    ++finding.count;
  }
  finding.last_run = summary_.run;
  recounted_.insert(finding.id);
}

Finding* Ledger::repeated_by(const CaseReport& report) {
  const auto known =
      std::ranges::find(summary_.findings, symptom_of(report.outcome), &Finding::symptom);
  const bool repeat = symptom_is_signature(report.outcome) && known != summary_.findings.end() &&
                      known->reduced && !is_outdated(*known);
  return repeat ? &*known : nullptr;
}

bool Ledger::file_repeat(const CaseReport& report) {
  Finding* known = repeated_by(report);
  if (known != nullptr) {
    count_sighting(*known, {report});
  }
  return known != nullptr;
}

// Output strides differ so often that, where checks take seconds, they would take a third of a
// campaign.
bool Ledger::is_slight(const CaseReport& report) const {
  return campaign_.policy.fail_on != Severity::low &&
         campaign_.subject.selection.descriptor().builds_kernels &&
         is_finding(report.outcome.verdict) &&
         campaign_.subject.selection.contract().severity_of(report.outcome.verdict) ==
             Severity::low;
}

void Ledger::put_off(const CaseReport& report) {
  if (report.outcome.verdict != Verdict::reference_crash && !is_slight(report) &&
      repeated_by(report) == nullptr) {
    ++summary_.uninvestigated;
    if (!report.case_text.empty()) {
      keep_case("unreduced", {report}, report.case_text);
    }
  }
}

bool Ledger::pass_over(const CaseReport& report) {
  constexpr uint64_t cases_for_each = 200;
  if (!is_slight(report)) {
    return false;
  }
  uint64_t investigated = 0;
  for (const Finding& finding : summary_.findings) {
    investigated += finding.severity == Severity::low ? finding.count : 0;
  }
  const bool passes = investigated > summary_.cases / cases_for_each;
  summary_.passed_over += passes ? 1 : 0;
  return passes;
}

Finding& Ledger::add(Finding finding, const Files& attachments, uint64_t number) {
  finding.count = 1;
  finding.first_case = summary_.cases + 1;
  finding.case_number = number;
  finding.first_time = unix_time();
  finding.run = finding.last_run = summary_.run;
  finding.status = Status::fresh;
  memory_.label(finding, {summary_.run}, summary_.rechecks);
  write_finding(folder_of(finding), finding, attachments);
  last_discovery_ = Clock::now();
  status_.say(formatted(
      "Found after {}: {} ({}{})", counted(finding.first_case, "case"), finding.title,
      counted(finding.ops.size(), "node"),
      finding.status == Status::fresh ? "" : formatted(", {}", status_names[finding.status])));
  return summary_.findings.emplace_back(std::move(finding));
}

// One that has no files here was recognised as the history's.
Finding& Ledger::sighted(const Finding& known, const Lead& lead) {
  const auto own = std::ranges::find(summary_.findings, known.id, &Finding::id);
  if (own == summary_.findings.end()) {
    Finding& filed = add(known, read_attachments(memory_.folder_of(known.id)), lead.report.number);
    filed.count = lead.finding.empty() ? 1 : 0;
    return filed;
  }
  count_sighting(*own, lead);
  memory_.label(*own, {summary_.run}, summary_.rechecks);
  return *own;
}

void Ledger::put_beneath(Finding& head, const Finding& variant, const Files& files) const {
  if (const Files needed = adopt(head, variant, files); !needed.empty()) {
    write_finding(folder_of(head), head, needed);
  }
}

void Ledger::replace_case(Finding& filed, const Dossier& dossier, const Lead& lead) const {
  Finding better = dossier.finding;
  better.take_sightings_from(filed);
  better.case_number = lead.report.number;
  better.variants = filed.variants;
  better.checksums.insert(filed.checksums.begin(), filed.checksums.end());
  memory_.label(better, {summary_.run}, summary_.rechecks);
  filed = std::move(better);
  write_finding(folder_of(filed), filed, dossier.attachments);
}

// What earlier runs or the corpus know of keeps its place, so that it can be found to be fixed.
void Ledger::gather_variants_of(const std::string& id) {
  std::vector<Finding>& findings = summary_.findings;
  const auto head = [&]() -> Finding& { return *std::ranges::find(findings, id, &Finding::id); };
  for (size_t i = findings.size(); i-- > 0;) {
    const Finding& other = findings[i];
    if (other.id != id && other.status == Status::fresh && other.run == summary_.run &&
        have_one_cause(head(), other) && !outweighs(other, head()) &&
        !is_edited(folder_of(other), other)) {
      put_beneath(head(), other, read_attachments(folder_of(other)));
      if (!head().has_variant(other.id)) {
        continue;  // There is no room.
      }
      head().add_sightings_of(other);
      write_finding(folder_of(head()), head());
      remove_finding(folder_of(other));
      erase_at(findings, i);
    }
  }
}

// Another job may have filed its cause since the investigation began.
Finding& Ledger::place(const Dossier& dossier, const Lead& lead) {
  std::vector<Finding>& findings = summary_.findings;
  const Finding& found = dossier.finding;
  const bool is_whole = !dossier.attachments.empty() && dossier.head.empty();
  if (is_whole) {
    std::erase_if(findings,
                  [&](const Finding& own) { return own.id == found.id && is_outdated(own); });
  }
  const std::vector<Finding> known = known_findings();
  const std::string& id = dossier.head.empty() ? found.id : dossier.head;
  const auto same = std::ranges::find_if(known, [&](const Finding& other) {
    return other.id == id || (!is_whole && other.has_variant(id));
  });
  const bool is_here = std::ranges::find(findings, id, &Finding::id) != findings.end();
  if (const Finding* head = is_whole && !is_here ? head_for(found, known) : nullptr;
      head != nullptr || (!is_whole && same != known.end())) {
    Finding& filed = sighted(head != nullptr ? *head : *same, lead);
    put_beneath(filed, found, dossier.attachments);
    return filed;
  }
  if (!is_whole) {
    return sighted(found, lead);
  }
  if (!is_here) {
    add(found, dossier.attachments, lead.report.number).count = lead.finding.empty() ? 1 : 0;
  } else if (Finding& filed = sighted(found, lead);
             found.reduced &&
             (!filed.reduced || ((found.is_better_than(filed) ||
                                  (found.corpus.name.empty() && !filed.corpus.name.empty())) &&
                                 !is_edited(folder_of(filed), filed)))) {
    replace_case(filed, dossier, lead);
  }
  gather_variants_of(found.id);
  return *std::ranges::find(findings, found.id, &Finding::id);
}

void Ledger::file(const Dossier& dossier, const Lead& lead) {
  std::vector<Finding>& findings = summary_.findings;
  Finding* filed = &place(dossier, lead);
  // The reduction that was cut short has come to its true signature.
  const auto earlier = std::ranges::find(findings, lead.finding, &Finding::id);
  if (earlier != findings.end() && &*earlier != filed) {
    filed->add_sightings_of(*earlier);
    write_finding(folder_of(*filed), *filed);
    remove_finding(folder_of(*earlier));
    findings.erase(earlier);
  }
}

// What the worker saw is kept in a comment, since a sanitizer's report may never come again.
void Ledger::keep_case(const char* kind, const Lead& lead, const std::string& case_text) const {
  const std::string& seen = lead.report.outcome.cause;
  const auto comment = [](std::string_view line) { return formatted("# {}\n", one_line(line)); };
  fs::create_directories(campaign_.folder / kind);
  OwnFile{case_path(campaign_.folder / kind, lead)}.write(
      without_checksums(case_text) + (seen.empty() ? "" : join(split(seen, '\n'), "", comment)));
}

void Ledger::hold(const Lead& lead) const {
  if (!lead.is_left_over) {
    keep_case("unreduced", lead, lead.case_text);
  }
}

void Ledger::file(const Lead& lead, const Inquiry& inquiry, bool cut_short) {
  const Dossier* dossier = inquiry.dossier ? &*inquiry.dossier : nullptr;
  const auto may_be_the_same = [&](const Finding& other) {
    return other.symptom == dossier->finding.symptom;
  };
  if (cut_short &&
      (dossier != nullptr ? dossier->head.empty() && !dossier->finding.is_settled() &&
                                std::ranges::any_of(known_findings(), may_be_the_same)
                          : inquiry.outcome && inquiry.outcome->verdict == Verdict::skipped)) {
    put_off(lead.report);
    return;
  }
  if (dossier != nullptr) {
    file(*dossier, lead);
  } else if (inquiry.is_on_baseline) {
    ++summary_.on_baseline;
  } else if (lead.finding.empty()) {
    // Without an outcome the investigator has died, and it runs nothing but eager operators.
    const bool crashed = !inquiry.outcome || inquiry.outcome->verdict == Verdict::reference_crash;
    uint64_t& kept = crashed ? summary_.reference_crashes : summary_.unconfirmed;
    if (++kept <= most_kept_cases && !inquiry.case_text.empty()) {
      keep_case(crashed ? "reference-crashes" : "unconfirmed", lead, inquiry.case_text);
    }
  }
  if (!lead.is_left_over) {
    count(lead.report);
  }
  save();
  OwnFile{case_path(campaign_.folder / "unreduced", lead)}.remove();
}

void Ledger::save() {
  const double cpu = cpu_seconds_used();
  summary_.cpu_seconds += cpu - std::exchange(cpu_when_saved_, cpu);
  summary_.wall_seconds += seconds_since(std::exchange(saved_, Clock::now()));
  extend(summary_.timeline, unix_time(), summary_.cases);
  for (Finding& finding : summary_.findings) {
    if (recounted_.erase(finding.id) > 0) {
      memory_.label(finding, {summary_.run}, summary_.rechecks);
      write_finding(folder_of(finding), finding);
    }
  }
  summary_.steering = mapped(source_.lanes(), &Steering::to_text);
  write_summary(campaign_.folder, summary_);
  if (campaign_.engine == Engine::random) {
    release_counted_cases();
  }
}

void Ledger::close(RunEnd ending) {
  summary_.ending = ending;
  summary_.finished = ending == RunEnd::budget;
  summary_.uninvestigated +=
      std::ranges::count_if(leftovers_, [](const Lead& lead) { return lead.finding.empty(); });
  save();
  rmdir((campaign_.folder / "unreduced").c_str());  // If it is empty.
}

}  // namespace skew

// A campaign's folder, and the totals that are saved in it.
//
// A case is counted only after whatever it showed is on disk, and a resumed run checks all that are
// not counted. So the process may be killed at any moment.
#pragma once

#include <deque>
#include <filesystem>
#include <set>
#include <string>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/worker.h"
#include "reports/store/memory.h"

namespace skew {

// A failure that awaits its investigation.
struct Lead {
  CaseReport report;
  std::string case_text;      // Empty if the case has to be generated again.
  bool is_left_over = false;  // From an earlier run, so it is no case to count.
  std::string finding;        // The partly reduced one that it is the original of, if any.
};

class Ledger {
 public:
  // Opens or resumes the campaign. Throws FolderTaken if it was started with other settings.
  Ledger(const Campaign& campaign, StatusLine& status);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  const Summary& summary() const { return summary_; }
  const Memory& memory() const { return memory_; }
  // Its lanes have learnt from the cases that are counted.
  const CaseSource& source() const { return source_; }
  // Those that need not be reduced again: its own and the history's, if they still fail.
  std::vector<Finding> known_findings() const;

  bool has_enough_findings() const {
    return campaign_.most_findings && summary_.news() >= *campaign_.most_findings;
  }

  // Each case is counted once, after whatever it showed has been filed.
  void count(const CaseReport& report);
  // Counts a sighting, and returns true, if the outcome alone identifies a known finding.
  bool file_repeat(const CaseReport& report);
  // Notes, and returns true for, a failure that is not worth the seconds that it would take.
  bool pass_over(const CaseReport& report);
  // Leaves a failure uncounted, for a resumed run to meet again.
  void put_off(const CaseReport& report);
  // Keeps the failing case in unreduced/ until `file` is through with it.
  void hold(const Lead& lead) const;
  // Files whatever came of investigating a case, and counts the case. What an investigation that
  // was `cut_short` could not settle is left for a resumed run.
  void file(const Lead& lead, const Inquiry& inquiry, bool cut_short);
  // What an earlier run has left unreduced, one at a time.
  std::optional<Lead> take_leftover();

  // The seconds that a job took to come to this report, or over this inquiry before it is filed.
  void book(const CaseReport& report, double seconds);
  void book(const Inquiry& inquiry, double seconds);

  // Throws FolderTaken if the campaign began on another PyTorch.
  void note(const TargetFacts& facts);
  void note_recheck(const Finding& entry, const Case& test, const Outcome& outcome);
  // For a case of the corpus that is expected to fail.
  void note_shipped(Finding entry, Verdict verdict);
  std::filesystem::path folder_of(const Finding& finding) const;

  std::optional<Clock::time_point> last_discovery() const { return last_discovery_; }

  void save();
  // CPU time counts only children that have ended, so this comes after them.
  void close(RunEnd ending);

 private:
  void gather_leftovers();
  void release_counted_cases() const;
  bool still_fails(const Finding& entry) const;
  bool is_outdated(const Finding& own) const;
  Finding* repeated_by(const CaseReport& report);
  bool is_slight(const CaseReport& report) const;
  void file(const Dossier& dossier, const Lead& lead);
  Finding& place(const Dossier& dossier, const Lead& lead);
  Finding& sighted(const Finding& known, const Lead& lead);
  void put_beneath(Finding& head, const Finding& variant, const Files& files) const;
  void replace_case(Finding& filed, const Dossier& dossier, const Lead& lead) const;
  void gather_variants_of(const std::string& id);
  Finding& add(Finding finding, const Files& attachments, uint64_t number);
  void count_sighting(Finding& finding, const Lead& lead);
  void keep_case(const char* kind, const Lead& lead, const std::string& case_text) const;

  const Campaign& campaign_;
  StatusLine& status_;
  CaseSource source_;
  Memory memory_;
  Summary summary_;
  std::deque<Lead> leftovers_;
  std::set<std::string> recounted_;           // Findings whose finding.json is behind.
  std::map<std::string, Signature> renewed_;  // For those that were stored without one, by id.
  Clock::time_point saved_ = Clock::now();
  double cpu_when_saved_;
  bool noted_ = false;
  std::optional<Clock::time_point> last_discovery_;
};

}  // namespace skew

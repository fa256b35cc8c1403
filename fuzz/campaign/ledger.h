// A campaign's folder, and the totals that are saved in it.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/worker.h"

namespace skew {

class Ledger {
 public:
  // Opens or resumes the campaign. Throws an InputError if another run holds the folder, or if it
  // was started with other settings.
  Ledger(const Campaign& campaign, StatusLine& status);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  const Summary& summary() const { return summary_; }
  // Its lanes have learnt from the cases that are counted.
  const CaseSource& source() const { return source_; }

  bool has_enough_findings() const {
    return most_findings_ && summary_.findings.size() >= *most_findings_;
  }

  // Each case is counted once, after whatever it showed has been filed.
  void count(const CaseReport& report);
  // Counts a sighting, and returns true, if the outcome alone identifies a known finding.
  bool file_repeat(const Outcome& outcome);
  // Files whatever came of investigating a case, and counts the case.
  void file(const CaseReport& suspect, const Inquiry& inquiry);
  // Throws an InputError if the campaign began on another PyTorch.
  void note(const TargetFacts& facts);

  std::optional<Clock::time_point> last_discovery() const { return last_discovery_; }

  // CPU time counts only children that have ended, so the last save comes after them.
  void save();

 private:
  // The kernel releases it when the process ends, however it does.
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& folder);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int file_;
  };

  void file(const Dossier& dossier);
  void keep_case(const char* kind, uint64_t& count, const CaseReport& suspect,
                 const std::string& case_text) const;
  void count_sighting(Finding& finding);

  std::filesystem::path folder_;
  std::optional<uint64_t> most_findings_;
  StatusLine& status_;
  CaseSource source_;
  Lock lock_;
  Summary summary_;
  std::set<std::string> recounted_;  // Findings whose count on disk is behind.
  Clock::time_point saved_ = Clock::now();
  double cpu_when_saved_;
  bool noted_ = false;
  std::optional<Clock::time_point> last_discovery_;
};

}  // namespace skew

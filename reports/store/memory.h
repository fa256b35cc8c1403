// What earlier runs and the list of known issues make of a finding: new, known, regressed or fixed.
//
// A history is a folder with findings/<id>/ for every finding that any run has recorded in it.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "reports/store/summary.h"

namespace skew {

// The runs whose work is being judged: one, or one for each shard.
using Runs = std::set<RunId>;

// What a summary's `rechecks` hold: the verdict, or "other-failure" for one with another symptom.
std::string recheck_text(const Finding& finding, const Outcome& outcome);

// Whether this finding's case was checked again, and did not fail as it used to. A failure with the
// same signature then has another cause.
bool no_longer_shows(const Finding& finding, const Settings& rechecks);

class Memory {
 public:
  // Reads the policy's history, if it has one and that exists.
  explicit Memory(Policy policy);

  const std::map<std::string, Finding>& past() const { return past_; }
  std::filesystem::path folder_of(const std::string& id) const;

  // Sets its status, note and link. Judging the same runs again gives the same, even after they
  // have been recorded.
  void label(Finding& finding, const Runs& runs, const Settings& rechecks) const;

  void label_all(Summary& summary, RunId run) const;

  // Labels the findings of the campaign in `folder`, and lists those of the history that are fixed.
  // With `record`, the history then learns of both.
  static void review(const std::filesystem::path& folder, Summary& summary, const Runs& runs,
                     bool record);

 private:
  const KnownIssue* issue_for(const Finding& finding) const;
  Status status_of(const Finding& finding, const Runs& runs, const Settings& rechecks) const;
  void record_sighting(const std::filesystem::path& source, Finding finding, const Runs& runs,
                       const Settings& rechecks) const;

  Policy policy_;
  std::map<std::string, Finding> past_;  // By id.
};

}  // namespace skew

// What `skew replay` found for each file: as a line for people, as JSON and as JUnit.
#pragma once

#include <string>
#include <vector>

#include "oracle/oracle.h"

namespace skew {

constexpr bool is_undecided(Verdict verdict) {
  return verdict != Verdict::pass && !is_finding(verdict);
}

struct ReplayResult {
  std::string path;
  Outcome outcome;
  Verdict expected = Verdict::pass;
  bool unexpected = false;
  double seconds = 0;
  std::string target;
  std::string torch_version;
  bool names_target = false;  // The run has several targets or versions.
  bool in_corpus = false;     // So a failure that was not expected is a regression.
  std::vector<std::string> remarks;
  // It merely lay in a folder, and is for another device or compiles nothing.
  bool is_bystander = false;
  bool is_on_baseline = false;  // It fails there too.

  // A finding that nobody expected, below the severity of --fail-on or on the baseline too.
  bool is_tolerated() const {
    return is_finding(outcome.verdict) && outcome.verdict != expected && !unexpected;
  }
  // Whether it stands in the way of exit code 0, though it has not failed.
  bool is_work_undone() const {
    const bool has_gaps =
        is_undecided(outcome.verdict) || (is_tolerated() && !outcome.unchecked.empty());
    return has_gaps && outcome.verdict != expected && !is_bystander;
  }
};

struct Replay {
  std::vector<ReplayResult> results;
  std::vector<std::pair<std::string, std::string>>
      errors;  // Files that could not be read, and why.
};

std::string to_text(const ReplayResult& result);
std::string closing_line(const Replay& replay);
std::string to_json_text(const Replay& replay);
std::string to_junit(const Replay& replay);

}  // namespace skew

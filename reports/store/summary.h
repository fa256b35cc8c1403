// A campaign's totals: what summary.json holds, and all that resuming and merging need.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/store/finding.h"
#include "reports/store/timeline.h"

namespace skew {

using Counts = std::map<std::string, uint64_t>;
using Settings = std::map<std::string, std::string>;

// By operator and then dtype: the reason with which the target turned it down.
using Declined = std::map<std::string, std::map<std::string, std::string>>;
inline constexpr const char* any_operator = "any operator";
inline constexpr const char* any_dtype = "any";
void merge_into(Declined& total, const Declined& more);

struct KnownIssue {
  std::string signature;  // Or a finding's id.
  std::string target;     // Empty for any.
  std::string note;
  std::string link;

  auto operator<=>(const KnownIssue&) const = default;
};

// How a campaign's findings are judged. It has no bearing on which cases are checked.
struct Policy {
  std::string title;
  std::vector<KnownIssue> known;
  std::string history;  // An absolute path, or empty.
  Severity fail_on = Severity::medium;
};

// Why a run stopped.
enum class RunEnd : uint8_t {
  none,     // It has not, or it died.
  budget,   // At --time, --cases or --max-findings.
  request,  // At a signal, as one without a budget must.
  signal,   // At a signal, before its budget was spent.
  disk,
  idle,  // Its budget left it no case to check.
};
inline constexpr auto ending_names =
    names_of<RunEnd>("ending", "", "budget", "request", "signal", "disk", "idle");

// One of the campaigns that a merged one is made of.
struct Share {
  std::string name;
  uint64_t cases = 0;
  uint64_t findings = 0;
  bool finished = false;
  std::vector<std::string> unchecked;
};

struct Summary {
  uint64_t seed = 0;
  // What else decides the campaign's cases and verdicts, by flag. A resumed run must have the same.
  Settings settings;
  Settings versions;
  uint64_t cases = 0;
  uint64_t screened = 0;  // Further cases that only a cheap screen saw.
  uint64_t inconclusive = 0;
  uint64_t skipped = 0;
  uint64_t reference_crashes = 0;
  uint64_t passed_over = 0;     // Failures of low severity that were not investigated.
  uint64_t on_baseline = 0;     // Failures that the baseline has too.
  uint64_t unconfirmed = 0;     // Failures that no fresh process showed again.
  uint64_t uninvestigated = 0;  // Failures that the latest run stopped short of.
  double cpu_seconds = 0;
  double wall_seconds = 0;
  std::map<std::string, double> job_seconds;  // By what the jobs were doing.
  Counts refusals;                            // By reason.
  Declined declined;
  Counts checked_by;                                            // Cases, by back end.
  Counts features;                                              // Cases that have each.
  Counts operators;                                             // Likewise.
  Counts dtypes;                                                // Likewise.
  std::map<std::string, std::vector<std::string>> unexercised;  // The names that those three lack.
  std::vector<Finding> findings;
  Timeline timeline;

  Policy policy;
  RunId run = 0;          // The latest.
  bool finished = false;  // Whether it went on to a limit.
  RunEnd ending = RunEnd::none;
  Settings rechecks;  // The verdicts that earlier runs' cases got in it, by their findings' ids.
  std::vector<Finding> fixed;  // Those of the history and the corpus that it found to be fixed.

  std::vector<uint64_t> lanes;        // The cases done in each.
  std::vector<std::string> steering;  // What each has learnt.

  std::vector<Share> parts;  // Only a merged campaign has any.
  std::vector<std::string> missing_shards;

  bool is_alarming() const;
  // Its new and regressed findings.
  uint64_t news() const;
};

void write_summary_file(const std::filesystem::path& path, const Summary& summary);
Summary read_summary_file(const std::filesystem::path& path);

void write_summary(const std::filesystem::path& folder, const Summary& summary);

// Nothing if the folder has no campaign. The findings are those that have a folder in it.
std::optional<Summary> read_summary(const std::filesystem::path& folder);

// Its findings and the fixed ones: the new first, then the ordinary, the grave and the silent.
std::vector<const Finding*> in_report_order(const Summary& summary);

}  // namespace skew

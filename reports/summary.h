// A campaign's totals: what summary.json holds, and all that resuming needs.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/finding.h"

namespace skew {

using Counts = std::map<std::string, uint64_t>;

struct Summary {
  uint64_t seed = 0;
  // What else decides the campaign's cases and verdicts, by flag. A resumed run must have the same.
  std::map<std::string, std::string> settings;
  std::map<std::string, std::string> versions;
  uint64_t cases = 0;
  uint64_t screened = 0;  // Further cases that only a cheap screen saw.
  uint64_t inconclusive = 0;
  uint64_t reference_crashes = 0;
  uint64_t unconfirmed = 0;  // Failures that no fresh process showed again.
  double cpu_seconds = 0;
  double wall_seconds = 0;
  Counts refusals;    // By reason.
  Counts checked_by;  // Cases, by back end.
  Counts features;    // Cases that have each.
  Counts operators;   // Likewise.
  Counts dtypes;      // Likewise.
  std::vector<Finding> findings;
  std::vector<uint64_t> lanes;        // The cases done in each.
  std::vector<std::string> steering;  // What each has learnt.
};

void write_summary(const std::filesystem::path& folder, const Summary& summary);

// Nothing if the folder has no campaign. The findings come from their own folders.
std::optional<Summary> read_summary(const std::filesystem::path& folder);

// For the end of a run.
std::string to_text(const Summary& summary, const std::filesystem::path& folder);

}  // namespace skew

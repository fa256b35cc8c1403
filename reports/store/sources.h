// The campaigns that a merge is made of, and the totals that follow from them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/store/summary.h"

namespace skew {

// One campaign that has checked cases itself.
struct Source {
  Summary summary;
  std::filesystem::path folder;  // Where its findings lie: in its own folder, or in a merged one.
  bool is_copy = false;

  // The same for every state of one campaign.
  std::string key() const;
  bool is_shard() const;
};

// The campaign in a folder, its parts, or those that were merged into it.
std::vector<Source> sources_in(const std::filesystem::path& folder);

// That campaign, or those of its parts, that never got as far as starting a target.
std::vector<Share> never_started_in(const std::filesystem::path& folder);

// Each campaign once, in its latest state, in an order that follows from their settings.
std::vector<Source> latest_of(std::vector<Source> sources);

// All but the findings. Throws an InputError if two of them share cases.
Summary totals_of(const std::vector<Source>& sources);

}  // namespace skew

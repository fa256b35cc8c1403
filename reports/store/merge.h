// Joins campaigns: shards, the parts of a campaign file, or any others.
//
// A merged folder keeps the summary of each campaign that went into it, so merging is a union: the
// order does not matter, and a campaign that is given twice counts once, in its later state.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "reports/store/memory.h"

namespace skew {

// Which of the `earlier` findings this one is another sighting of, if any. `settings` are those of
// a campaign that found it, and `folder` holds its files.
using SameCause =
    std::function<const Finding*(const Settings& settings, const std::filesystem::path& folder,
                                 const Finding& finding, const std::vector<Finding>& earlier)>;

struct Merged {
  Summary summary;  // Its findings are not yet labelled, and it is not yet written.
  Runs runs;
};

// Throws an InputError unless each is a campaign's folder.
void require_campaigns(const std::vector<std::filesystem::path>& folders);

// The policy that a merge of these would have.
Policy policy_of(const std::vector<std::filesystem::path>& folders,
                 const std::filesystem::path& out);

// What `out` holds from an earlier merge, or in its own parts/, goes in too. The caller holds its
// lock.
Merged merge_campaigns(const std::vector<std::filesystem::path>& folders,
                       const std::filesystem::path& out, const SameCause& same_cause = nullptr);

}  // namespace skew

// Whether a campaign or a merge may write to a folder. All of this comes before any work, and
// throws an InputError that names what is in the way.
#pragma once

#include <filesystem>

#include "reports/store/summary.h"

namespace skew {

// A folder that holds no campaign yet must have nothing under the names that one uses.
void claim_for_campaign(const std::filesystem::path& folder);
void claim_for_merge(const std::filesystem::path& folder);

// The one may lie in the other, but not where that keeps its own files. Call it again once `folder`
// exists, since only then does a link to it lead anywhere.
void keep_apart(const std::filesystem::path& folder, const Policy& policy);

}  // namespace skew

// The last steps of `fuzz`, `merge` and `report`, which need the generator or a target.
#pragma once

#include <filesystem>
#include <vector>

#include "reports/store/merge.h"

namespace skew {

// Merges, and asks the built-in compiler which findings of different campaigns have one cause.
Merged merge_on_targets(const std::vector<std::filesystem::path>& folders,
                        const std::filesystem::path& out);

// Judges the findings against earlier runs, and writes the summary and the reports. With `record`
// the history learns of them.
void conclude(const std::filesystem::path& folder, Merged& merged, bool record);

// Lists the operators and dtypes that no case had.
void note_unexercised(Summary& summary);

}  // namespace skew

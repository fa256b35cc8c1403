// The cases that a campaign starts others from.
#pragma once

#include <filesystem>
#include <vector>

#include "targets/selection.h"

namespace skew {

// Those of a case file or a folder that the target can take, or pieces of the model that a script
// compiles. None for an empty path. Throws an InputError.
std::vector<Case> load_corpus(const Selection& selection, const std::filesystem::path& path);

}  // namespace skew

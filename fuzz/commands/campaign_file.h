// A campaign file: the flags of `skew fuzz` as YAML, with a title and the known issues.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "reports/store/summary.h"

namespace skew {

// It throws an InputError for a bad value.
using SetFlag = std::function<void(const std::string& flag, const std::string& value)>;

// Hands each value to `set`, with paths made relative to the file, and puts the title and the known
// issues into `policy`. Throws an InputError that starts with "file:line:column: ".
void read_campaign_file(const std::filesystem::path& path, const SetFlag& set, Policy& policy);

}  // namespace skew

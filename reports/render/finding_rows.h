// A finding in the report's table: one row, and below it all that its folder tells.
#pragma once

#include <filesystem>
#include <string>

#include "reports/store/finding.h"

namespace skew {

std::string finding_table_head();

// What `folder` lacks is left out.
std::string finding_rows(const Finding& finding, const std::filesystem::path& folder, bool open);

}  // namespace skew

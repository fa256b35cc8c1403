// report.html: one file that needs no other, and no network.
#pragma once

#include <filesystem>
#include <string>

#include "reports/store/summary.h"

namespace skew {

// `folder` is the campaign's.
std::string html_report(const Summary& summary, const std::filesystem::path& folder);

}  // namespace skew

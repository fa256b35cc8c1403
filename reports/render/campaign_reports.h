// What a campaign comes to, for people and for CI.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/store/summary.h"

namespace skew {

// report.html, summary.md and junit.xml. The first throws an InputError if a file is in their way.
void claim_reports(const std::filesystem::path& folder);
void write_reports(const std::filesystem::path& folder, const Summary& summary);

// For the terminal, at the end of a run.
std::string to_text(const Summary& summary, const std::filesystem::path& folder);

// The wording that all of them share.
std::string title_of(const Summary& summary);
// "2 new, 1 known", or "No findings", with "; undecided" where the exit code is 4.
std::string headline_of(const Summary& summary);
// "3 of 10 runs" for a flaky finding, and else nothing.
std::string flakiness_of(const Finding& finding);
// What a reader must know before trusting the totals: what went unchecked, and more.
std::vector<std::string> caveats_of(const Summary& summary, const std::filesystem::path& folder);

}  // namespace skew

// A finding's report.md.
#pragma once

#include <map>
#include <string>

#include "reports/store/finding.h"

namespace skew {

struct ReportContext {
  std::string reproducer_file;  // Empty if the target has no kind of reproducer.
  std::string script;  // The reproducer's text, if the report is to stand alone in a bug tracker.

  std::map<std::string, std::string> versions;
};

std::string markdown_report(const Finding& finding, const Case& reduced, const Outcome& outcome,
                            const ReportContext& context);
// For a script that fits no case.
std::string markdown_report(const Finding& finding, const Outcome& outcome,
                            const ReportContext& context);

// Text that Markdown shows as it is: within a line, or as a block.
std::string markdown_text(std::string_view text);
std::string markdown_block(std::string_view text, std::string_view language = "text");

}  // namespace skew

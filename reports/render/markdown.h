// A finding's report.md.
#pragma once

#include <map>
#include <string>

#include "reports/store/finding.h"

namespace skew {

// By version of PyTorch, or range of them.
using VersionVerdicts = std::vector<std::pair<std::string, Verdict>>;

struct ReportContext {
  std::string reproducer_file;  // Empty if the target has no kind of reproducer.
  // With the text of one in Python, the report follows the template of PyTorch's tracker.
  std::string script;
  std::string command;  // That runs it,
  std::string output;   // and what that printed.
  std::string environment;
  std::map<std::string, std::string> versions;
  VersionVerdicts other_versions;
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

#include "reports/render/markdown.h"

#include "graph/yaml/case_file.h"

namespace skew {

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : one_line(text)) {
    if (std::string_view("\\`*_[]<>&|#!~$@").find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

std::string markdown_block(std::string_view text, std::string_view language) {
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) {
    fence += '`';
  }
  return formatted("{0}{1}\n{2}\n{0}\n", fence, language, trimmed(text));
}

namespace {

// All that comes before the program.
std::string account_of(const Finding& finding, const Outcome& outcome, const std::string& call,
                       const ReportContext& context) {
  const std::string size =
      finding.lines > 0 ? counted(finding.lines, "line") : counted(finding.ops.size(), "node");
  std::vector<std::pair<std::string, std::string>> facts{
      {"Kind", formatted("{} ({} severity)", verdict_names[finding.kind],
                         severity_names[finding.severity])},
      {"Target", finding.target},
      {"Stage", finding.stage},
      {"Repeats", finding.attempts == 0
                      ? "not tried in a fresh run"
                      : formatted("in {} of {} fresh runs", finding.repeats, finding.attempts)},
      {"Size", size + (finding.reduced ? "" : "; the reduction was stopped early")}};
  if (!finding.origin.place.source.empty()) {
    facts.emplace_back("Where", where_text(finding.origin));
  }
  for (const Cure& cure : finding.origin.cures) {
    facts.emplace_back("Cure", to_text(cure));
  }
  facts.insert(facts.end(), context.versions.begin(), context.versions.end());

  std::string text = formatted("# {}\n\n| | |\n|---|---|\n", markdown_text(finding.title));
  for (const auto& [name, value] : facts) {
    text += formatted("| {} | {} |\n", name, markdown_text(value));
  }
  text += formatted("\n## What differs\n\nIn call {}:\n\n{}", call, markdown_block(outcome.detail));
  if (!finding.ablation.empty()) {
    text += "\n## Ablation\n\n| Backend | Verdict |\n|---|---|\n";
    for (const auto& [backend, verdict] : finding.ablation) {
      text += formatted("| {} | {} |\n", markdown_text(backend), verdict_names[verdict]);
    }
  }
  if (!context.script.empty()) {
    text += formatted("\n## Reproducer\n\n{}", markdown_block(context.script, "python"));
  }
  return text;
}

}  // namespace

std::string markdown_report(const Finding& finding, const Outcome& outcome,
                            const ReportContext& context) {
  return formatted(
      "{}\n## To see it again\n\nIn this folder, run `{}`, or:\n\n{}\n`{}` is the script before it "
      "was reduced.\n",
      account_of(finding, outcome, std::to_string(outcome.call + 1), context),
      context.reproducer_file, markdown_block(finding.replay, "sh"), original_script_name);
}

std::string markdown_report(const Finding& finding, const Case& reduced, const Outcome& outcome,
                            const ReportContext& context) {
  std::string text = account_of(
      finding, outcome, formatted("{} of {}", outcome.call + 1, reduced.calls.size()), context);
  text += formatted("\n## The case\n\n{}", markdown_block(to_yaml(reduced), "yaml"));
  const std::string reproducer =
      context.reproducer_file.empty()
          ? ""
          : formatted(", run `{}` as its first lines say, or", context.reproducer_file);
  text += formatted("\n## To see it again\n\nIn this folder{}:\n\n{}", reproducer,
                    markdown_block(finding.replay, "sh"));
  return text + "\n`original.yaml` is the case before it was reduced.\n";
}

}  // namespace skew

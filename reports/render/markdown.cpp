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

std::string markdown_report(const Finding& finding, const Case& reduced, const Outcome& outcome,
                            const ReportContext& context) {
  std::vector<std::pair<std::string, std::string>> facts{
      {"Kind", formatted("{} ({} severity)", verdict_names[finding.kind],
                         severity_names[finding.severity])},
      {"Target", finding.target},
      {"Stage", finding.stage},
      {"Repeats", formatted("in {} of {} fresh runs", finding.repeats, finding.attempts)},
      {"Size", counted(finding.ops.size(), "node") +
                   (finding.reduced ? "" : "; the reduction was stopped early")}};
  facts.insert(facts.end(), context.versions.begin(), context.versions.end());

  std::string text = formatted("# {}\n\n| | |\n|---|---|\n", markdown_text(finding.title));
  for (const auto& [name, value] : facts) {
    text += formatted("| {} | {} |\n", name, markdown_text(value));
  }
  text += formatted("\n## What differs\n\nIn call {} of {}:\n\n{}", outcome.call + 1,
                    reduced.calls.size(), markdown_block(outcome.detail));
  if (!finding.ablation.empty()) {
    text += "\n## Ablation\n\n| Backend | Verdict |\n|---|---|\n";
    for (const auto& [backend, verdict] : finding.ablation) {
      text += formatted("| {} | {} |\n", markdown_text(backend), verdict_names[verdict]);
    }
  }
  if (!context.script.empty()) {
    text += formatted("\n## Reproducer\n\n{}", markdown_block(context.script, "python"));
  }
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

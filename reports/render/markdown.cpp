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

std::string facts_of(const Finding& finding, const ReportContext& context) {
  const std::string size =
      finding.lines > 0 ? counted(finding.lines, "line") : counted(finding.ops.size(), "node");
  std::vector<std::pair<std::string, std::string>> facts{
      {"Kind", formatted("{} ({} severity)", verdict_names[finding.kind],
                         severity_names[finding.severity])},
      {"Target", finding.target},
      {"Stage", finding.stage},
      {"Ablation", join(finding.ablation, ", ",
                        [](const auto& stage) {
                          return formatted("{}: {}", stage.first, verdict_names[stage.second]);
                        })},
      {"Where", finding.origin.place.source.empty() ? "" : where_text(finding.origin)},
      {"Cure", join(finding.origin.cures, ". ", [](const Cure& cure) { return to_text(cure); })},
      {"Needs", join(finding.needs, ", ")},
      {"Known", std::string(trimmed(finding.note + " " + finding.link))},
      {"Repeats", finding.attempts == 0
                      ? "not tried in a fresh run"
                      : formatted("in {} of {} fresh runs", finding.repeats, finding.attempts)},
      {"Size", size + (finding.reduced ? "" : "; the reduction was stopped early")}};
  facts.insert(facts.end(), context.versions.begin(), context.versions.end());
  std::string text = "| | |\n|---|---|\n";
  for (const auto& [name, value] : facts) {
    text += value.empty() ? "" : formatted("| {} | {} |\n", name, markdown_text(value));
  }
  return text;
}

std::string failing_versions(const ReportContext& context) {
  const auto own = context.versions.find("torch");
  std::vector<std::string> failing{own == context.versions.end() ? "" : own->second};
  std::vector<std::string> passing;
  for (const auto& [version, verdict] : context.other_versions) {
    if (is_finding(verdict) || verdict == Verdict::pass) {
      (is_finding(verdict) ? failing : passing).push_back(version);
    }
  }
  return formatted("It fails on PyTorch {}{}{}.\n{}{}", markdown_text(join(failing, "; ")),
                   passing.empty() ? "" : ", and passes on ", markdown_text(join(passing, "; ")),
                   context.environment.empty() ? "" : "\n",
                   context.environment.empty() ? "" : markdown_block(context.environment));
}

// All that goes into a tracker.
std::string account_of(const Finding& finding, const Outcome& outcome, const std::string& call,
                       const ReportContext& context) {
  const std::string title = markdown_text(finding.title);
  if (context.script.empty()) {
    return formatted("# {}\n\n{}\n## What differs\n\nIn call {}:\n\n{}", title,
                     facts_of(finding, context), call, markdown_block(outcome.detail));
  }
  return formatted(
      "# {}\n\n### 🐛 Describe the bug\n\nCompiled and eager PyTorch differ in call "
      "{}:\n\n{}\n{}\n{}\n"
      "### Error logs\n\n{}\n### Versions\n\n{}\n---\n",
      title, call, markdown_block(outcome.detail), markdown_block(context.script, "python"),
      facts_of(finding, context),
      markdown_block(trimmed(context.output).empty() ? outcome.detail : context.output),
      failing_versions(context));
}

std::string commands_of(const Finding& finding, const ReportContext& context) {
  const bool tells_itself = context.command.empty() && !context.reproducer_file.empty();
  return formatted("\n## To see it again\n\nIn this folder{}:\n\n{}",
                   tells_itself
                       ? formatted(", run `{}` as its first lines say, or", context.reproducer_file)
                       : "",
                   markdown_block(context.command + '\n' + finding.replay, "sh"));
}

}  // namespace

std::string markdown_report(const Finding& finding, const Outcome& outcome,
                            const ReportContext& context) {
  return formatted("{}{}\n`{}` is the script before it was reduced.\n",
                   account_of(finding, outcome, std::to_string(outcome.call + 1), context),
                   commands_of(finding, context), original_script_name);
}

std::string markdown_report(const Finding& finding, const Case& reduced, const Outcome& outcome,
                            const ReportContext& context) {
  return formatted(
      "{}\n## The case\n\n{}{}\n`original.yaml` is the case before it was reduced.\n",
      account_of(finding, outcome, formatted("{} of {}", outcome.call + 1, reduced.calls.size()),
                 context),
      markdown_block(to_yaml(reduced), "yaml"), commands_of(finding, context));
}

}  // namespace skew

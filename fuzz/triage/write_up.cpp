#include "fuzz/triage/write_up.h"

#include <cerrno>

#include "fuzz/version.h"
#include "graph/case/options.h"
#include "graph/yaml/case_file.h"

namespace skew {

Dossier write_up(const Evidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding =
      describe_finding(evidence.reduced, evidence.blamed, selection.target, selection.contract());
  finding.symptom = symptom_of(evidence.outcome);
  finding.repeats = evidence.repeats;
  finding.attempts = evidence.attempts;
  finding.reduced = evidence.finished;
  finding.ablation = evidence.ablation;
  finding.origin = evidence.origin;
  finding.prelude = selection.prelude.file_name;
  // The case holds those inert options that the failure needs.
  Selection replayed = selection;
  replayed.options = active_among(selection.options);
  finding.replay = formatted(
      "{} replay case.yaml{}{}", selection.own ? shell_word(program_invocation_short_name) : "skew",
      flags_of(replayed), evidence.outcome.by_sanitizer ? " --sanitize" : "");

  Case reduced = evidence.reduced;
  reduced.title = finding.title;
  reduced.expectations.clear();
  const Reproducer reproducer =
      reproducer_for(selection, reduced, evidence.outcome, evidence.circumstances);
  const ReportContext context{.reproducer_file = reproducer.file_name,
                              .script = selection.descriptor().python.print ? reproducer.text : "",
                              .versions = versions_of(evidence.circumstances.facts)};
  Files files{{"case.yaml", to_yaml(reduced)},
              {"original.yaml", to_yaml(evidence.original)},
              {"report.md", markdown_report(finding, reduced, evidence.outcome, context)}};
  if (!reproducer.file_name.empty()) {
    files[reproducer.file_name] = reproducer.text;
  }
  finding.vouch_for(files);
  return {finding, files};
}

Dossier write_up(const ScriptEvidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding =
      describe_finding(evidence.outcome, evidence.origin, selection.target, selection.contract());
  finding.repeats = evidence.repeats;
  finding.attempts = evidence.attempts;
  finding.reduced = evidence.finished;
  finding.ablation = evidence.ablation;
  finding.prelude = selection.prelude.file_name;
  finding.lines = line_count(evidence.source);
  finding.replay = formatted("skew replay {}{}", reduced_script_name, evidence.flags);
  const ReportContext context{
      .reproducer_file = "repro.py",
      .script = script_reproducer(evidence.outcome, evidence.reproduction),
      .versions = versions_of({.torch_version = evidence.reproduction.torch_version})};
  const Files files{{reduced_script_name, evidence.source},
                    {context.reproducer_file, context.script},
                    {"report.md", markdown_report(finding, evidence.outcome, context)}};
  finding.vouch_for(files);
  return {finding, files};
}

size_t line_count(std::string_view source) {
  return std::ranges::count_if(split(source, '\n'),
                               [](std::string_view line) { return !trimmed(line).empty(); });
}

}  // namespace skew

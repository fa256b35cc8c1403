#include "fuzz/triage/write_up.h"

#include "fuzz/triage/reproducer.h"
#include "fuzz/version.h"
#include "graph/yaml/case_file.h"

namespace skew {

Dossier write_up(const Evidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding =
      describe_finding(evidence.reduced, evidence.blamed, selection.target, selection.is_builtin());
  finding.symptom = symptom_of(evidence.outcome);
  finding.repeats = evidence.repeats;
  finding.attempts = evidence.attempts;
  finding.reduced = evidence.finished;

  Case reduced = evidence.reduced;
  reduced.title = finding.title;
  reduced.expectations.clear();
  const Reproducer reproducer =
      reproducer_for(selection, reduced, evidence.outcome, evidence.facts, evidence.mend_sleef);
  const ReportContext context{
      .replay_command = "skew replay case.yaml" + flags_of(selection) +
                        (is_sanitizer_report(evidence.outcome) ? " --sanitize" : ""),
      .reproducer_file = reproducer.file_name,
      .script = selection.is_builtin() ? "" : reproducer.text,
      .ablation = evidence.ablation,
      .versions = versions_of(evidence.facts)};
  return {finding,
          {{"case.yaml", to_yaml(reduced)},
           {"original.yaml", to_yaml(evidence.original)},
           {"report.md", markdown_report(finding, reduced, evidence.outcome, context)},
           {reproducer.file_name, reproducer.text}}};
}

}  // namespace skew

#include "fuzz/triage/write_up.h"

#include <algorithm>

#include "fuzz/triage/reproducer.h"
#include "fuzz/version.h"
#include "graph/support/algorithm.h"
#include "graph/yaml/case_file.h"
#include "oracle/reduce/freeze.h"

namespace skew {

// A silent difference has no signature until it is reduced. But if a finding keeps coming back, and
// this case passes once that finding's operators are replaced by their true results, it is the same
// again.
const Finding* recognise(const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known,
                         const std::function<Outcome(const Case&)>& check) {
  const std::vector<std::string> present = operator_names(failing.graph);
  const auto is_present = [&](const std::string& op) { return contains(present, op); };
  for (const Finding& finding : known) {
    if (!finding.reduced || finding.symptom != symptom_of(outcome)) {
      continue;
    }
    if (symptom_is_signature(outcome) ||
        (finding.count > 1 && std::ranges::all_of(finding.ops, is_present) &&
         check(without_operators(failing, finding.ops)).verdict == Verdict::pass)) {
      return &finding;
    }
  }
  return nullptr;
}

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

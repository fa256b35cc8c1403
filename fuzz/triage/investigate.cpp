#include "fuzz/triage/investigate.h"

#include <algorithm>

#include "fuzz/triage/checker.h"
#include "fuzz/version.h"
#include "graph/support/algorithm.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "oracle/reduce/freeze.h"
#include "oracle/reduce/reducer.h"
#include "reports/markdown.h"

namespace skew {
namespace {

constexpr int fresh_attempts = 3;

struct Confirmation {
  Selection selection;
  Outcome outcome;
  int repeats = 0;
};

Confirmation confirm_on(const Subject& subject, const Case& failing) {
  Checker checker(subject);
  Confirmation confirmation{subject.selection};
  for (int attempt = 0; attempt < fresh_attempts; ++attempt) {
    checker.restart();
    const Outcome outcome = checker.check(failing);
    if (confirmation.repeats == 0) {
      confirmation.outcome = outcome;
    }
    if (is_finding(outcome.verdict) && symptom_of(outcome) == symptom_of(confirmation.outcome)) {
      ++confirmation.repeats;
    }
  }
  // On a busy machine one time-out proves nothing.
  if (confirmation.outcome.verdict == Verdict::hang && confirmation.repeats < fresh_attempts) {
    return {subject.selection,
            {.verdict = Verdict::inconclusive, .cause = "a time-out that does not repeat"}};
  }
  return confirmation;
}

Confirmation confirm(const Subject& subject, const Case& failing) {
  Confirmation confirmation;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    if (confirmation.repeats == 0) {
      confirmation = confirm_on(subject.with(selection), failing);
    }
  }
  return confirmation;
}

// A silent difference has no signature until it is reduced. But if a finding keeps coming back, and
// this case passes once that finding's operators are replaced by their true results, it is the same
// again.
const Finding* recognise(Checker& checker, const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known) {
  const std::vector<std::string> present = operator_names(failing.graph);
  for (const Finding& finding : known) {
    if (finding.symptom != symptom_of(outcome)) {
      continue;
    }
    const bool has_its_operators =
        std::ranges::all_of(finding.ops, [&](const auto& op) { return contains(present, op); });
    if (symptom_is_signature(outcome) ||
        (finding.count > 1 && has_its_operators &&
         checker.check(without_operators(failing, finding.ops)).verdict == Verdict::pass)) {
      return &finding;
    }
  }
  return nullptr;
}

Dossier write_up(const Confirmation& confirmation, const Case& original, Case reduced,
                 const Outcome& outcome, bool finished) {
  const Selection& selection = confirmation.selection;
  Finding finding = describe_finding(reduced, outcome, selection.target, selection.is_builtin());
  finding.repeats = confirmation.repeats;
  finding.attempts = fresh_attempts;
  finding.reduced = finished;
  reduced.title = finding.title;
  reduced.expectations.clear();
  const Reproducer reproducer = reproducer_for(selection, reduced, outcome);
  const ReportContext context{
      .replay_command = "skew replay case.yaml" + flags_of(selection),
      .reproducer_file = reproducer.file_name,
      .versions = {{"PyTorch", std::string(libtorch_version())}, {"skew", skew_version()}}};
  return {finding,
          {{"case.yaml", to_yaml(reduced)},
           {"original.yaml", to_yaml(original)},
           {"report.md", markdown_report(finding, reduced, outcome, context)},
           {reproducer.file_name, reproducer.text}}};
}

}  // namespace

Investigation investigate(const Subject& subject, const Case& failing,
                          const std::vector<Finding>& known, const InvestigationHooks& hooks) {
  const Confirmation confirmation = confirm(subject, failing);
  if (confirmation.repeats == 0) {
    return {confirmation.outcome};
  }
  Checker checker(subject.with(confirmation.selection));
  if (const Finding* same = recognise(checker, failing, confirmation.outcome, known)) {
    return {confirmation.outcome, Dossier{*same}};
  }
  if (hooks.on_confirmed) {
    hooks.on_confirmed(write_up(confirmation, failing, failing, confirmation.outcome, false));
  }
  const std::string symptom = symptom_of(confirmation.outcome);
  const Case reduced = reduce(
      failing,
      {.still_fails =
           [&](const Case& candidate) { return symptom_of(checker.check(candidate)) == symptom; },
       .on_progress = hooks.on_progress,
       .should_stop = hooks.should_stop});
  const bool finished = !hooks.should_stop || !hooks.should_stop();
  // The reduction shared one process; what is handed over must fail in one of its own.
  checker.restart();
  const Outcome outcome = checker.check(reduced);
  return {confirmation.outcome,
          symptom_of(outcome) == symptom
              ? write_up(confirmation, failing, reduced, outcome, finished)
              : write_up(confirmation, failing, failing, confirmation.outcome, false)};
}

void to_json(Json& json, const Dossier& dossier) {
  json = {{"finding", dossier.finding}, {"attachments", dossier.attachments}};
}

void from_json(const Json& json, Dossier& dossier) {
  dossier = {json.at("finding"), json.at("attachments")};
}

}  // namespace skew

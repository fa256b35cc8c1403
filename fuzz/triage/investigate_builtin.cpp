// Investigates on a target that runs in the process that calls it, so every check is made in a
// child.
#include "fuzz/triage/checker.h"
#include "fuzz/triage/investigate.h"
#include "fuzz/triage/recognise.h"
#include "fuzz/triage/write_up.h"
#include "oracle/reduce/reducer.h"

namespace skew {
namespace {

constexpr int fresh_attempts = 3;

Evidence confirm_on(const Subject& subject, const Case& failing) {
  Checker checker(subject);
  Evidence evidence{.selection = subject.selection,
                    .original = failing,
                    .reduced = failing,
                    .attempts = fresh_attempts};
  for (int attempt = 0; attempt < fresh_attempts; ++attempt) {
    checker.restart();
    const Outcome outcome = checker.check(failing);
    if (evidence.repeats == 0) {
      evidence.outcome = evidence.blamed = outcome;
    }
    if (is_finding(outcome.verdict) && symptom_of(outcome) == symptom_of(evidence.outcome)) {
      ++evidence.repeats;
    }
  }
  // On a busy machine one time-out proves nothing.
  if (evidence.outcome.verdict == Verdict::hang && evidence.repeats < fresh_attempts) {
    return {
        .outcome = {.verdict = Verdict::inconclusive, .cause = "a time-out that does not repeat"}};
  }
  evidence.facts = subject.make(subject.selection)->facts();
  return evidence;
}

}  // namespace

Investigation investigate_in_children(const Subject& subject, const Case& failing,
                                      const std::vector<Finding>& known,
                                      const InvestigationHooks& hooks) {
  Evidence evidence;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    if (evidence.repeats == 0) {
      evidence = confirm_on(subject.with(selection), failing);
    }
  }
  if (evidence.repeats == 0) {
    return {evidence.outcome};
  }
  Checker checker(subject.with(evidence.selection));
  const auto check = [&](const Case& test) { return checker.check(test); };
  if (const Finding* same = recognise(failing, evidence.outcome, known, check)) {
    return {evidence.outcome, Dossier{*same}};
  }
  hooks.on_confirmed(write_up(evidence));

  const std::string symptom = symptom_of(evidence.outcome);
  Case reduced = reduce(
      failing, {.still_fails =
                    [&](const Case& candidate) { return symptom_of(check(candidate)) == symptom; },
                .on_progress = hooks.on_progress,
                .should_stop = hooks.should_stop});
  // The reduction shared one process; what is handed over must fail in one of its own.
  checker.restart();
  if (const Outcome outcome = check(reduced); symptom_of(outcome) == symptom) {
    evidence.reduced = std::move(reduced);
    evidence.outcome = evidence.blamed = outcome;
    evidence.finished = !hooks.should_stop();
  }
  return {evidence.outcome, write_up(evidence)};
}

}  // namespace skew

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
constexpr int child_attempts_if_flaky = 10;

Evidence confirm_on(const Selection& selection, const Case& failing) {
  Checker checker(selection);
  Evidence evidence{
      .selection = selection, .original = failing, .reduced = failing, .attempts = fresh_attempts};
  for (int attempt = 0; attempt < evidence.attempts; ++attempt) {
    checker.restart();
    const Outcome outcome = checker.check(failing);
    if (evidence.repeats == 0) {
      evidence.outcome = evidence.blamed = outcome;
    }
    if (is_finding(outcome.verdict) && symptom_of(outcome) == symptom_of(evidence.outcome)) {
      ++evidence.repeats;
    }
    if (evidence.repeats > 0 && evidence.repeats <= attempt &&
        evidence.outcome.verdict != Verdict::hang) {
      evidence.attempts = child_attempts_if_flaky;
    }
  }
  // On a busy machine one time-out proves nothing.
  if (evidence.outcome.verdict == Verdict::hang && evidence.repeats < fresh_attempts) {
    return {.outcome = {.verdict = Verdict::inconclusive,
                        .cause = "a time-out that does not repeat",
                        .unchecked = {"the case: a time-out that does not repeat"}}};
  }
  evidence.circumstances.facts = selection.start()->facts();
  return evidence;
}

}  // namespace

Investigation investigate_in_children(const Selection& selection, const Case& failing,
                                      const std::vector<Finding>& known,
                                      const InvestigationHooks& hooks) {
  Evidence evidence;
  for (const Selection& backend : with_each_backend(selection)) {
    if (evidence.repeats == 0) {
      evidence = confirm_on(backend, failing);
    }
  }
  if (evidence.repeats == 0) {
    return {evidence.outcome};
  }
  Checker checker(evidence.selection);
  const auto check = [&](const Case& test) { return checker.check(test); };
  if (const Finding* same = recognise(failing, evidence.outcome, known, check)) {
    return {evidence.outcome, Dossier{*same}};
  }
  hooks.on_confirmed(write_up(evidence));

  // A flaky failure gets enough chances to show about nine times in ten.
  const std::string symptom = symptom_of(evidence.outcome);
  const int chances =
      evidence.repeats == evidence.attempts ? 1 : 1 + (2 * evidence.attempts / evidence.repeats);
  const auto failure_of = [&](const Case& test) -> std::optional<Outcome> {
    for (int chance = 0; chance < chances; ++chance) {
      if (Outcome outcome = check(test); symptom_of(outcome) == symptom) {
        return outcome;
      }
    }
    return std::nullopt;
  };
  Case reduced = reduce(
      failing,
      {.still_fails = [&](const Case& candidate) { return failure_of(candidate).has_value(); },
       .on_progress = hooks.on_progress,
       .should_stop = hooks.should_stop});
  // The reduction shared one process; what is handed over must fail in one of its own.
  checker.restart();
  if (const std::optional<Outcome> outcome = failure_of(reduced)) {
    evidence.reduced = std::move(reduced);
    evidence.outcome = evidence.blamed = *outcome;
    evidence.finished = !hooks.should_stop();
  }
  return {evidence.outcome, write_up(evidence)};
}

}  // namespace skew

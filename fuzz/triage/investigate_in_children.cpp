// Investigates on a target that runs in the process that calls it, so every check is made in a
// child.
#include "fuzz/triage/case_trials.h"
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

// One check is proof enough of what is known already.
std::optional<Investigation> as_seen_before(const Selection& selection, const Case& failing,
                                            const std::vector<Finding>& known,
                                            const InvestigationHooks& hooks) {
  for (const Selection& backend : known.empty() && !hooks.is_on_baseline
                                      ? std::vector<Selection>()
                                      : with_each_backend(selection)) {
    Checker checker(backend);
    const auto check = [&](const Case& test) { return checker.check(test); };
    const Outcome outcome = check(failing);
    if (!is_finding(outcome.verdict)) {
      continue;
    }
    if (hooks.is_on_baseline && hooks.is_on_baseline(failing, outcome.verdict)) {
      return Investigation{.outcome = outcome, .is_on_baseline = true};
    }
    std::optional<Dossier> repeat =
        as_repeat(selection, trial_of(failing, check), outcome, known, check);
    return repeat ? std::optional(Investigation{outcome, std::move(repeat)}) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Investigation investigate_in_children(const Selection& selection, const Case& failing,
                                      const std::vector<Finding>& known,
                                      const InvestigationHooks& hooks) {
  if (std::optional<Investigation> seen_before = as_seen_before(selection, failing, known, hooks)) {
    return std::move(*seen_before);
  }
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
  Case reduced = reduce_beside_baseline(evidence.outcome.verdict, hooks, [&](const auto& with) {
    const auto still_fails = [&](const Case& candidate) {
      return failure_of(candidate) && with.passes_controls(candidate);
    };
    return reduce(failing, {still_fails, with.on_progress, with.should_stop});
  });
  // The reduction shared one process; what is handed over must fail in one of its own.
  checker.restart();
  if (const std::optional<Outcome> outcome = failure_of(reduced)) {
    evidence.reduced = std::move(reduced);
    evidence.outcome = evidence.blamed = *outcome;
    evidence.finished = !hooks.should_stop();
  }
  // A failure that comes and goes would seem to be cured by anything.
  if (const auto& find_cause = selection.descriptor().find_cause;
      find_cause && evidence.finished && chances == 1) {
    evidence.note_cause(find_cause(trial_of(evidence.reduced, check)));
  }
  std::optional<Dossier> variant = as_variant(evidence, known);
  return {evidence.outcome, variant ? std::move(*variant) : write_up(evidence)};
}

}  // namespace skew

// Investigates on a PyTorch target. Its warm worker does the checks, since a new one takes seconds
// to start; the fresh process that confirms the finding is the reproducer's own.
#include "fuzz/triage/investigate.h"
#include "fuzz/triage/reproducer.h"
#include "fuzz/triage/write_up.h"
#include "oracle/reduce/reducer.h"
#include "targets/torch/confirm.h"
#include "targets/torch/funnel.h"

namespace skew {
namespace {

Case reduce_on(Target& target, const Case& failing, const Outcome& outcome,
               const InvestigationHooks& hooks) {
  const std::string symptom = symptom_of(outcome);
  return reduce(
      failing,
      {.still_fails =
           [&](const Case& candidate) { return symptom_of(check(target, candidate)) == symptom; },
       .on_progress = hooks.on_progress,
       .should_stop = hooks.should_stop,
       .prepare = [&](std::span<const Case> upcoming) { target.prepare(upcoming); },
       .most_prepared = target.batch_size()});
}

// A reproducer mends conda's Sleef problem only if the finding needs vectorised code.
bool reproducer_fails(const TorchTarget& target, Evidence& evidence) {
  for (const bool mend_sleef : {false, true}) {
    if (mend_sleef && !evidence.facts.vectorised) {
      break;
    }
    const Reproducer script = reproducer_for(evidence.selection, evidence.reduced, evidence.outcome,
                                             evidence.facts, mend_sleef);
    if (run_reproducer(target.settings(), script.text).exit_code == 1) {
      evidence.mend_sleef = mend_sleef;
      return true;
    }
  }
  return false;
}

}  // namespace

Investigation investigate_in_place(const Selection& selection, TorchTarget& target,
                                   const Case& failing, const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks) {
  const auto check_alone = [&](const Case& test) { return check(target, test); };
  const Outcome outcome = check_alone(failing);
  if (!is_finding(outcome.verdict)) {
    return {outcome};
  }
  if (const Finding* same = recognise(failing, outcome, known, check_alone)) {
    return {outcome, Dossier{*same}};
  }
  const Blame blame = blame_stage(target, failing, outcome);
  TorchTarget cheapest(target, blame.target);
  Evidence evidence{.selection = selection,
                    .original = failing,
                    .reduced = reduce_on(cheapest, failing, blame.outcome, hooks),
                    .repeats = 1,
                    .attempts = 1,
                    .facts = target.facts()};
  evidence.outcome = check_alone(evidence.reduced);
  if (evidence.outcome.verdict != outcome.verdict) {
    // The cheaper stage's failure was not the one that the whole target shows.
    evidence.reduced = reduce_on(target, failing, outcome, hooks);
    evidence.outcome = check_alone(evidence.reduced);
  }
  evidence.finished = !hooks.should_stop();
  if (!is_finding(evidence.outcome.verdict) || !reproducer_fails(target, evidence)) {
    return {{.verdict = Verdict::inconclusive,
             .cause = "its reproducer does not fail in a fresh process"}};
  }
  const Blame final_blame = blame_stage(target, evidence.reduced, evidence.outcome);
  evidence.blamed = final_blame.outcome;
  evidence.ablation = final_blame.ablation;
  return {outcome, write_up(evidence)};
}

}  // namespace skew

// Investigates on a PyTorch target. Its warm worker does the checks, since a new one takes seconds
// to start; the fresh process that confirms the finding is the reproducer's own.
#include <algorithm>

#include "fuzz/triage/investigate.h"
#include "fuzz/triage/recognise.h"
#include "fuzz/triage/reproducer.h"
#include "fuzz/triage/write_up.h"
#include "graph/print/python_compile.h"
#include "oracle/reduce/reducer.h"
#include "targets/torch/confirm.h"
#include "targets/torch/funnel.h"

namespace skew {
namespace {

Case reduce_on(TorchTarget& target, const Case& failing, const Outcome& outcome,
               const InvestigationHooks& hooks) {
  const std::string symptom = symptom_of(outcome);
  // Looking ahead wastes some checks, which only a shared build repays.
  const size_t most_prepared = builds_kernels(target.settings().target) ? target.batch_size() : 1;
  const auto still_fails = [&](const Case& candidate) {
    if (most_prepared == 1) {
      target.prepare({&candidate, 1});  // Even a batch of one shares what can be shared.
    }
    return symptom_of(check(target, candidate)) == symptom && hooks.passes_controls(candidate);
  };
  return reduce(failing,
                {.still_fails = still_fails,
                 .on_progress = hooks.on_progress,
                 .should_stop = hooks.should_stop,
                 .prepare = [&](std::span<const Case> upcoming) { target.prepare(upcoming); },
                 .most_prepared = most_prepared});
}

bool fails_afresh(const TorchTarget& target, const Evidence& evidence) {
  const Reproducer script = reproducer_for(evidence.selection, evidence.reduced, evidence.outcome,
                                           evidence.facts, evidence.mend_sleef);
  const CpuCode code = evidence.mend_sleef ? CpuCode::as_probed : CpuCode::scalar;
  return run_reproducer(target.settings(), script.text, "", code).exit_code == 1;
}

// A reproducer mends conda's Sleef problem only if the finding needs vectorised code. One that
// fails in scalar code, as it did in the worker's, fails on every installation.
bool reproducer_fails(const TorchTarget& target, Evidence& evidence) {
  if (fails_afresh(target, evidence)) {
    return true;
  }
  evidence.mend_sleef = evidence.facts.vectorised;
  return evidence.mend_sleef && fails_afresh(target, evidence);
}

// A fresh run takes many seconds, so there are more only if the warm worker's verdict wavers.
void count_repeats(TorchTarget& target, Evidence& evidence) {
  constexpr int attempts_if_flaky = 5;
  if (symptom_is_signature(evidence.outcome) || evidence.outcome.verdict == Verdict::hang ||
      scrutiny_for(evidence.outcome) == Scrutiny::layouts ||
      check(target, evidence.reduced).verdict == evidence.outcome.verdict) {
    return;
  }
  for (; evidence.attempts < attempts_if_flaky; ++evidence.attempts) {
    evidence.repeats += fails_afresh(target, evidence) ? 1 : 0;
  }
}

// On the first stage that fails, and without kernels if the failure shows without them.
Case reduce_cheaply(TorchTarget& target, const Case& failing, const Outcome& outcome,
                    const InvestigationHooks& hooks) {
  const Blame blame = blame_stage(target, failing, outcome);
  if (builds_kernels(blame.target) && scrutiny_for(outcome) == Scrutiny::layouts) {
    TorchTarget quick(target, blame.target, Scrutiny::layouts);
    if (symptom_of(check(quick, failing)) == symptom_of(blame.outcome)) {
      return reduce_on(quick, failing, blame.outcome, hooks);
    }
  }
  TorchTarget cheapest(target, blame.target);
  return reduce_on(cheapest, failing, blame.outcome, hooks);
}

// The known finding with this signature, unless the new case would be a better one for it.
const Finding* filed_already(const Evidence& evidence, const std::vector<Finding>& known) {
  const auto same = std::ranges::find(known, signature_of(evidence.blamed, evidence.reduced),
                                      &Finding::signature);
  return same != known.end() && same->reduced &&
                 same->ops.size() <= operator_names(evidence.reduced.graph).size()
             ? &*same
             : nullptr;
}

}  // namespace

Investigation investigate_in_place(const Selection& selection, TorchTarget& target,
                                   const Case& failing, const Outcome& outcome,
                                   const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks) {
  if (!is_finding(outcome.verdict)) {
    return {outcome};
  }
  TorchTarget quick(target, selection.target, scrutiny_for(outcome));
  if (const Finding* same = recognise(failing, outcome, known,
                                      [&](const Case& test) { return check(quick, test); })) {
    return {outcome, Dossier{*same}};
  }
  Evidence evidence{.selection = selection,
                    .original = failing,
                    .reduced = reduce_cheaply(target, failing, outcome, hooks),
                    .repeats = 1,
                    .attempts = 1,
                    .facts = target.facts()};
  evidence.outcome = check(target, evidence.reduced);
  if (evidence.outcome.verdict != outcome.verdict) {
    // The cheaper stage's failure was not the one that the whole target shows.
    evidence.reduced = reduce_on(target, failing, outcome, hooks);
    evidence.outcome = check(target, evidence.reduced);
  }
  evidence.finished = !hooks.should_stop();
  if (!is_finding(evidence.outcome.verdict)) {
    return {{.verdict = Verdict::inconclusive,
             .cause = "it does not fail when built by itself",
             .unchecked = {"the difference: it does not show when built by itself"}}};
  }
  const Blame blame = blame_stage(target, evidence.reduced, evidence.outcome);
  evidence.blamed = blame.outcome;
  evidence.ablation = blame.ablation;
  if (const Finding* same = filed_already(evidence, known)) {
    return {outcome, Dossier{*same}};
  }
  if (!reproducer_fails(target, evidence)) {
    return {{.verdict = Verdict::inconclusive,
             .cause = "its reproducer does not fail in a fresh process",
             .unchecked = {"the difference: it does not show in a fresh process"}}};
  }
  count_repeats(target, evidence);
  return {outcome, write_up(evidence)};
}

}  // namespace skew

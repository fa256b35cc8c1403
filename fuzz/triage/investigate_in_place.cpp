// Investigates on a target that has a worker. That does the checks, since a new one takes seconds
// to start; the fresh process that confirms the finding is the reproducer's own.
#include <algorithm>

#include "fuzz/triage/investigate.h"
#include "fuzz/triage/recognise.h"
#include "fuzz/triage/reproducer.h"
#include "fuzz/triage/write_up.h"
#include "oracle/reduce/reducer.h"
#include "targets/blame.h"

namespace skew {
namespace {

Case reduce_on(const Selection& selection, Target& target, const Case& failing,
               const Outcome& outcome, const InvestigationHooks& hooks) {
  const std::string symptom = symptom_of(outcome);
  // Looking ahead wastes some checks, which only a shared build repays.
  const size_t most_prepared = selection.descriptor().builds_kernels ? target.batch_size() : 1;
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

int run_afresh(const Evidence& evidence, std::string_view argument = "") {
  const Selection& selection = evidence.selection;
  const Reproducer script =
      reproducer_for(selection, evidence.reduced, evidence.outcome, evidence.circumstances);
  return selection.descriptor().python.run(selection, script.text, argument,
                                           evidence.circumstances.needs_vectors);
}

// A reproducer that fails in scalar code, as it did in the worker's, fails on every installation.
// One that fails without a compiler too shows nothing.
std::optional<std::string> doubt_of_reproducer(Evidence& evidence) {
  Circumstances& circumstances = evidence.circumstances;
  if (run_afresh(evidence) != 1) {
    circumstances.needs_vectors = circumstances.facts.vectorised;
    if (!circumstances.needs_vectors || run_afresh(evidence) != 1) {
      return "its reproducer does not fail in a fresh process";
    }
  }
  if (run_afresh(evidence, no_compiler) != 0) {
    return "its reproducer does not pass with the compiler switched off";
  }
  return std::nullopt;
}

// A fresh run takes many seconds, so there are more only if the warm worker's verdict wavers.
void count_repeats(Target& target, Evidence& evidence) {
  constexpr int attempts_if_flaky = 5;
  if (symptom_is_signature(evidence.outcome) || evidence.outcome.verdict == Verdict::hang ||
      scrutiny_for(evidence.outcome) == Scrutiny::layouts ||
      check(target, evidence.reduced).verdict == evidence.outcome.verdict) {
    return;
  }
  for (; evidence.attempts < attempts_if_flaky; ++evidence.attempts) {
    evidence.repeats += run_afresh(evidence) == 1 ? 1 : 0;
  }
}

// On the first stage that fails, and without kernels if the failure shows without them.
Case reduce_cheaply(const Selection& selection, const Target& host, const Case& failing,
                    const Outcome& outcome, const InvestigationHooks& hooks) {
  const Blame blame = blame_stage(selection, host, failing, outcome);
  const Selection& cheapest = blame.cheapest;
  if (cheapest.descriptor().builds_kernels && scrutiny_for(outcome) == Scrutiny::layouts) {
    const std::unique_ptr<Target> quick = cheapest.start({&host, Scrutiny::layouts});
    if (symptom_of(check(*quick, failing)) == symptom_of(blame.outcome)) {
      return reduce_on(cheapest, *quick, failing, blame.outcome, hooks);
    }
  }
  return reduce_on(cheapest, *cheapest.start({&host}), failing, blame.outcome, hooks);
}

// The known finding with this signature, unless the new case would be a better one for it.
const Finding* filed_already(const Evidence& evidence, const std::vector<Finding>& known) {
  const auto same = std::ranges::find(known, signature_of(evidence.blamed, evidence.reduced).text(),
                                      &Finding::signature);
  return same != known.end() && same->reduced &&
                 same->ops.size() <= operator_names(evidence.reduced.graph).size()
             ? &*same
             : nullptr;
}

}  // namespace

Investigation investigate_in_place(const Selection& selection, Target& target, const Case& failing,
                                   const Outcome& outcome, const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks) {
  if (!is_finding(outcome.verdict)) {
    return {outcome};
  }
  const std::unique_ptr<Target> quick = selection.start({&target, scrutiny_for(outcome)});
  if (const Finding* same = recognise(failing, outcome, known,
                                      [&](const Case& test) { return check(*quick, test); })) {
    return {outcome, Dossier{*same}};
  }
  Evidence evidence{.selection = selection,
                    .original = failing,
                    .reduced = reduce_cheaply(selection, target, failing, outcome, hooks),
                    .repeats = 1,
                    .attempts = 1,
                    .circumstances = {target.facts()}};
  evidence.outcome = check(target, evidence.reduced);
  if (evidence.outcome.verdict != outcome.verdict) {
    // The cheaper stage's failure was not the one that the whole target shows.
    evidence.reduced = reduce_on(selection, target, failing, outcome, hooks);
    evidence.outcome = check(target, evidence.reduced);
  }
  evidence.finished = !hooks.should_stop();
  if (!is_finding(evidence.outcome.verdict)) {
    return {{.verdict = Verdict::inconclusive,
             .cause = "it does not fail when built by itself",
             .unchecked = {"the difference: it does not show when built by itself"}}};
  }
  const Blame blame = blame_stage(selection, target, evidence.reduced, evidence.outcome);
  evidence.blamed = blame.outcome;
  evidence.ablation = blame.ablation;
  if (const Finding* same = filed_already(evidence, known)) {
    return {outcome, Dossier{*same}};
  }
  if (const std::optional<std::string> doubt = doubt_of_reproducer(evidence)) {
    return {{.verdict = Verdict::inconclusive,
             .cause = *doubt,
             .unchecked = {"the difference: " + *doubt}}};
  }
  count_repeats(target, evidence);
  evidence.origin = hooks.explain ? hooks.explain(evidence.reduced, evidence.outcome) : Origin();
  return {outcome, write_up(evidence)};
}

}  // namespace skew

#include "fuzz/triage/reduce_in_place.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/triage/case_trials.h"
#include "oracle/reduce/reducer.h"
#include "targets/blame.h"

namespace skew {
namespace {

Case reduce_on(const Selection& selection, Target& target, const Case& failing,
               const Outcome& outcome, const InvestigationHooks& hooks,
               Rigour rigour = Rigour::hasty) {
  // Looking ahead wastes some checks, which only a shared build repays.
  constexpr size_t largest_batch = 10;
  const size_t most_prepared =
      selection.descriptor().builds_kernels ? std::min(target.batch_size(), largest_batch) : 1;
  const std::string symptom = symptom_of(outcome);
  std::vector<Case> prepared;
  const auto still_fails = [&](const Case& candidate) {
    if (!contains(prepared, candidate)) {
      target.prepare({&candidate, 1});
    }
    return symptom_of(check(target, candidate, rigour)) == symptom &&
           hooks.passes_controls(candidate);
  };
  return reduce(failing, {.still_fails = still_fails,
                          .on_progress = hooks.on_progress,
                          .should_stop = hooks.should_stop,
                          .prepare =
                              [&](std::span<const Case> upcoming) {
                                prepared.assign(upcoming.begin(), upcoming.end());
                                target.prepare(upcoming);
                              },
                          .most_prepared = most_prepared,
                          .call = outcome.call,
                          .output = outcome.name});
}

// The reducer's first try alone, which keeps one call and one output. It makes each check that
// comes before the reduction several times cheaper.
std::pair<Case, Outcome> narrowed(Target& target, const Case& failing, const Outcome& outcome,
                                  const InvestigationHooks& hooks) {
  std::optional<Outcome> seen;
  const auto still_fails = [&](const Case& candidate) {
    seen = checking_on(target)(candidate);
    return symptom_of(*seen) == symptom_of(outcome) && hooks.passes_controls(candidate);
  };
  const Case narrow = reduce(failing, {.still_fails = still_fails,
                                       .should_stop = [&] { return seen || hooks.should_stop(); },
                                       .call = outcome.call,
                                       .output = outcome.name});
  const bool has_shrunk = seen && symptom_of(*seen) == symptom_of(outcome) &&
                          (narrow.calls != failing.calls || narrow.graph != failing.graph);
  return has_shrunk ? std::pair(narrow, *seen) : std::pair(failing, outcome);
}

// Each stage does the work of those before it, so if the last one passes they are not asked.
Blame blame_hastily(const Selection& selection, const Target& host, const Case& failing,
                    const Outcome& outcome) {
  std::map<std::string, Outcome> seen;
  const auto outcome_on = [&](const std::string& stage) {
    if (!seen.contains(stage)) {
      seen[stage] = checking_on(*selection.on(stage).start({&host}))(failing);
    }
    return seen.at(stage);
  };
  return blame_stage(selection, outcome, [&](const Selection& stage) {
    const Outcome last = outcome_on(selection.descriptor().earlier_stages.back());
    return last.verdict == Verdict::pass ? last : outcome_on(stage.target);
  });
}

// On the first stage that fails, and with as little of the kernels' work as shows the failure.
Case reduce_cheaply(Selection selection, Target& host, const Case& whole, const Outcome& seen,
                    const InvestigationHooks& hooks) {
  if (seen.verdict == Verdict::hang) {  // Each try that still hangs takes all of this.
    constexpr double least_seconds = 15;
    selection.timeout_seconds =
        std::min(selection.timeout(), std::max(least_seconds, selection.timeout() / 8));
  }
  const Scrutiny least =
      scrutiny_for(seen) == Scrutiny::layouts ? Scrutiny::layouts : Scrutiny::full;
  const auto [failing, outcome] = narrowed(*selection.start({&host, least}), whole, seen, hooks);
  const Blame blame = blame_hastily(selection, host, failing, outcome);
  if (blame.is_witnessed) {
    return reduce_on(selection, *selection.start({&host}), failing, outcome, hooks);
  }
  return reduce_on(blame.cheapest, *quickest_target(blame.cheapest, host, failing, blame.outcome),
                   failing, blame.outcome, hooks);
}

}  // namespace

std::pair<Case, Outcome> reduce_in_place(const Selection& selection, Target& target,
                                         const Case& failing, const Outcome& outcome,
                                         const InvestigationHooks& hooks) {
  const auto judged = checking_on(target, Rigour::full);
  Outcome last;
  Case reduced = reduce_beside_baseline(outcome.verdict, hooks, [&](const auto& with) {
    Case small = reduce_cheaply(selection, target, failing, outcome, with);
    last = judged(small);
    // Else the failure that haste or a cheaper stage saw was not the one that the target shows.
    if (last.verdict != outcome.verdict && is_finding(judged(failing).verdict)) {
      small = reduce_on(selection, target, failing, outcome, with, Rigour::full);
      last = judged(small);
    }
    return small;
  });
  return {std::move(reduced), std::move(last)};
}

}  // namespace skew

#include "fuzz/triage/reduce_in_place.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/triage/case_trials.h"
#include "fuzz/triage/reduce_holding.h"
#include "oracle/reduce/reducer.h"
#include "targets/blame.h"

namespace skew {
namespace {

Case reduce_on(const Selection& selection, Target& target, const Case& failing,
               const Outcome& outcome, const InvestigationHooks& hooks) {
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
    return symptom_of(check(target, candidate, Rigour::hasty)) == symptom &&
           hooks.passes_controls(candidate);
  };
  const auto survives_eager = [&](const Case& candidate) {
    return std::ranges::none_of(target.run_eager(candidate), [](const Observation& seen) {
      return seen.failure && seen.failure->type >= Failure::Class::crash;
    });
  };
  return reduce(failing, {.still_fails = still_fails,
                          .on_progress = hooks.on_progress,
                          .should_stop = hooks.should_stop,
                          .survives_eager = survives_eager,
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
// comes before the reduction several times cheaper. Values are judged in full, since a reduction of
// what only haste takes for a failure is the longest of all.
std::pair<Case, Outcome> narrowed(Target& target, const Case& failing, const Outcome& outcome,
                                  const InvestigationHooks& hooks) {
  std::optional<Outcome> seen;
  const auto still_fails = [&](const Case& candidate) {
    seen = checking_on(target, Rigour::full)(candidate);
    return symptom_of(*seen) == symptom_of(outcome) && hooks.passes_controls(candidate);
  };
  const Case narrow = reduce(failing, {.still_fails = still_fails,
                                       .should_stop = [&] { return seen || hooks.should_stop(); },
                                       .call = outcome.call,
                                       .output = outcome.name});
  const bool has_shrunk = seen && symptom_of(*seen) == symptom_of(outcome) &&
                          (narrow.calls != failing.calls || narrow.graph != failing.graph);
  if (has_shrunk) {
    return {narrow, *seen};
  }
  const bool is_sure = outcome.focus.aspect != Focus::Aspect::values || hooks.should_stop();
  return {failing, is_sure ? outcome : checking_on(target, Rigour::full)(failing)};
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
                    const InvestigationHooks& hooks,
                    const std::function<Outcome(const Case&)>& judged) {
  if (seen.verdict == Verdict::hang) {  // Each try that still hangs takes all of this.
    constexpr double least_seconds = 15;
    selection.timeout_seconds =
        std::min(selection.timeout(), std::max(least_seconds, selection.timeout() / 8));
  }
  const Scrutiny least =
      scrutiny_for(seen) == Scrutiny::layouts ? Scrutiny::layouts : Scrutiny::full;
  const auto [failing, outcome] = narrowed(*selection.start({&host, least}), whole, seen, hooks);
  if (!is_finding(outcome.verdict)) {
    return failing;
  }
  const Blame blame = blame_hastily(selection, host, failing, outcome);
  const Selection& stage = blame.is_witnessed ? selection : blame.cheapest;
  const Outcome& sought = blame.is_witnessed ? outcome : blame.outcome;
  const std::unique_ptr<Target> target =
      blame.is_witnessed ? stage.start({&host}) : quickest_target(stage, host, failing, sought);
  return reduce_holding(
      failing, hooks, [&](const Case& test) { return judged(test).verdict == outcome.verdict; },
      [&](const Case& from, const InvestigationHooks& with) {
        Outcome there = sought;
        if (from != failing) {  // It may have lost calls.
          there.call = judged(from).call;
        }
        return reduce_on(stage, *target, from, there, with);
      });
}

}  // namespace

std::pair<Case, Outcome> reduce_in_place(const Selection& selection, Target& target,
                                         const Case& failing, const Outcome& outcome,
                                         const InvestigationHooks& hooks) {
  std::optional<std::pair<Case, Outcome>> latest;
  const auto judged = [&](const Case& test) {
    if (!latest || latest->first != test) {
      latest.emplace(test, checking_on(target, Rigour::full)(test));
    }
    return latest->second;
  };
  Case reduced = reduce_beside_baseline(outcome.verdict, hooks, [&](const auto& with) {
    return reduce_cheaply(selection, target, failing, outcome, with, judged);
  });
  Outcome last = judged(reduced);
  return {std::move(reduced), std::move(last)};
}

}  // namespace skew

// Investigates on a target that has a worker. That does the checks, since a new one takes seconds
// to start; the fresh process that confirms the finding is the reproducer's own.
#include <algorithm>

#include "fuzz/triage/case_trials.h"
#include "fuzz/triage/investigate.h"
#include "fuzz/triage/recognise.h"
#include "fuzz/triage/reduce_in_place.h"
#include "fuzz/triage/reproducer.h"
#include "fuzz/triage/write_up.h"
#include "targets/blame.h"

namespace skew {
namespace {

FreshRun run_afresh(const Target& host, const Evidence& evidence, bool compiles = true) {
  const Selection& selection = evidence.selection;
  const Reproducer script =
      reproducer_for(selection, evidence.reduced, evidence.outcome, evidence.circumstances);
  return selection.descriptor().python.run(selection, host, script.text, compiles,
                                           evidence.circumstances.trimmings.vectors);
}

// The shortest reproducer comes first. One that fails in scalar code fails on every installation.
bool fails_afresh(const Target& host, Evidence& evidence) {
  Circumstances& circumstances = evidence.circumstances;
  const bool vectors = circumstances.facts.vectorised;
  const bool runs_kernels = scrutiny_for(evidence.outcome) != Scrutiny::layouts ||
                            evidence.outcome.verdict == Verdict::compile_error;
  std::vector<Trimmings> ways{{}, {.is_careful = true, .vectors = vectors}};
  if (vectors && !runs_kernels) {
    insert_at(ways, 1, {.is_careful = true});
  }
  return std::ranges::any_of(ways, [&](const Trimmings& way) {
    circumstances.trimmings = way;
    FreshRun run = run_afresh(host, evidence);
    evidence.output = std::move(run.output);
    return run.exit_code == 1;
  });
}

// One that fails without a compiler too shows nothing. A bug of the corpus has proved itself.
std::optional<std::string> doubt_of_reproducer(const Target& host, Evidence& evidence) {
  if (!fails_afresh(host, evidence)) {
    return "its reproducer does not fail in a fresh process";
  }
  if (evidence.corpus.name.empty() && run_afresh(host, evidence, false).exit_code != 0) {
    return "its reproducer does not pass with the compiler switched off";
  }
  return std::nullopt;
}

// A fresh run takes many seconds, so there are more only if the warm worker's verdict wavers.
void count_repeats(Target& target, Evidence& evidence) {
  constexpr int attempts_if_flaky = 5;
  if (symptom_is_signature(evidence.outcome) || evidence.outcome.verdict == Verdict::hang ||
      scrutiny_for(evidence.outcome) == Scrutiny::layouts ||
      checking_on(target)(evidence.reduced).verdict == evidence.outcome.verdict) {
    return;
  }
  for (; evidence.attempts < attempts_if_flaky; ++evidence.attempts) {
    evidence.repeats += run_afresh(target, evidence).exit_code == 1 ? 1 : 0;
  }
}

// The known finding with this signature, unless the new case would be a better one for it.
const Finding* filed_already(const Evidence& evidence, const std::vector<Finding>& known) {
  const Finding found = describe_finding(evidence);
  const auto same = std::ranges::find(known, found.signature, &Finding::signature);
  const bool is_another_bug = same != known.end() && !same->corpus.name.empty() &&
                              !std::ranges::includes(found.needs, same->needs) &&
                              !symptom_is_signature(evidence.outcome);
  return same != known.end() && same->reduced && !found.is_better_than(*same) && !is_another_bug
             ? &*same
             : nullptr;
}

// Returns whether it still fails on the whole target.
bool reduce_into(Evidence& evidence, Target& target, const Outcome& outcome,
                 const InvestigationHooks& hooks) {
  std::tie(evidence.reduced, evidence.outcome) =
      reduce_in_place(evidence.selection, target, evidence.original, outcome, hooks);
  evidence.finished = !hooks.should_stop();
  return is_finding(evidence.outcome.verdict);
}

void note_shipped(Evidence& evidence, const ShippedBug& bug) {
  evidence.corpus = bug.entry;
  evidence.corpus.was_fixed =
      !evidence.selection.uses_gpu() &&
      bug.expected_on(evidence.circumstances.facts.torch_version) == Verdict::pass;
  for (const Expectation& expectation : bug.expectations) {
    if (!expectation.torch.empty()) {
      evidence.other_versions.emplace_back(expectation.torch, expectation.verdict);
    }
  }
}

// If a runtime is to blame.
void attach_model(Evidence& evidence, const Blame& blame, const Target& host) {
  const auto& model_files = blame.cheapest.descriptor().model_files;
  if (model_files && !blame.is_witnessed) {
    Case until_failure = evidence.reduced;
    until_failure.calls.resize(evidence.outcome.call + 1);
    evidence.companions.merge(model_files(blame.cheapest, host, until_failure));
  }
}

// Only a kernel's build shows that it does not build.
Scrutiny scrutiny_of_repeats(const Selection& selection, const Target& host, const Case& failing,
                             const Outcome& outcome) {
  const bool is_quick =
      scrutiny_for(outcome) == Scrutiny::layouts &&
      (!symptom_is_signature(outcome) ||
       checking_on(*selection.start({&host, Scrutiny::layouts}))(failing).verdict ==
           outcome.verdict);
  return is_quick ? Scrutiny::layouts : Scrutiny::full;
}

Investigation unconfirmed(const std::string& cause) {
  return {{.verdict = Verdict::inconclusive,
           .cause = cause,
           .unchecked = {"the difference: " + cause}}};
}

}  // namespace

Investigation investigate_in_place(const Selection& selection, Target& target, const Case& failing,
                                   const Outcome& outcome, const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks) {
  if (!is_finding(outcome.verdict)) {
    return {outcome};
  }
  if (hooks.is_on_baseline && hooks.is_on_baseline(failing, outcome.verdict)) {
    return {.outcome = outcome, .is_on_baseline = true};
  }
  // Most repeats need no check at all.
  std::unique_ptr<Target> quick;
  const auto check_it = [&](const Case& test) {
    if (!quick) {
      quick = selection.start({&target, scrutiny_of_repeats(selection, target, failing, outcome)});
    }
    return checking_on(*quick)(test);
  };
  if (std::optional<Dossier> repeat =
          as_repeat(selection, trial_of(failing, check_it, &target), outcome, known, check_it)) {
    return {outcome, std::move(repeat)};
  }
  Evidence evidence{.selection = selection,
                    .original = failing,
                    .repeats = 1,
                    .attempts = 1,
                    .circumstances = {target.facts()},
                    .companions = hooks.companions,
                    .other_versions = hooks.other_versions};
  const ShippedBug* shipped = hooks.shipped != nullptr && hooks.takes_shipped_case
                                  ? hooks.shipped->recognise(failing, outcome, checking_on(target))
                                  : nullptr;
  if (shipped != nullptr) {
    evidence.reduced = shipped->test;
    evidence.outcome = checking_on(target, Rigour::full)(shipped->test);
    evidence.finished = true;
  } else if (!reduce_into(evidence, target, outcome, hooks)) {
    return unconfirmed("it does not fail a second time");
  }
  const Blame blame = blame_stage(selection, target, evidence.reduced, evidence.outcome);
  evidence.blamed = blame.outcome;
  evidence.ablation = blame.ablation;
  if (const Finding* same = filed_already(evidence, known)) {
    return {outcome, Dossier{*same}};
  }
  if (hooks.explain) {
    evidence.origin = hooks.explain(evidence.reduced, evidence.outcome);
  } else if (const auto& find_cause = blame.cheapest.descriptor().find_cause;
             find_cause && evidence.finished) {
    const CaseTrials trials(blame.cheapest, target, evidence.reduced, blame.outcome);
    evidence.note_cause(find_cause(trials.of(evidence.reduced)));
  }
  if (std::optional<Dossier> variant = as_variant(evidence, known)) {
    return {outcome, std::move(variant)};
  }
  if (shipped == nullptr && hooks.shipped != nullptr && evidence.finished) {
    const auto check_on = [&](const std::string& stage, const Case& test) {
      return check(*selection.on(stage).start({&target}), test);
    };
    shipped =
        hooks.shipped->match(evidence.reduced, evidence.outcome, checking_on(target), check_on);
  }
  if (shipped != nullptr) {
    note_shipped(evidence, *shipped);
  }
  if (const std::optional<std::string> doubt = doubt_of_reproducer(target, evidence)) {
    return unconfirmed(*doubt);
  }
  count_repeats(target, evidence);
  attach_model(evidence, blame, target);
  evidence.environment = selection.descriptor().python.environment(target);
  return {outcome, write_up(evidence)};
}

}  // namespace skew

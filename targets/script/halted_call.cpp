#include "targets/script/halted_call.h"

#include "base/algorithm.h"
#include "oracle/judge/call.h"
#include "oracle/judge/structure.h"
#include "targets/script/script_reference.h"

namespace skew {
namespace {

// Both sides raise these for a slip in the script, before they come to what it is about.
bool is_slip(const PythonError& error) {
  return !error.empty() && find_type(error, {"NameError", "UnboundLocalError", "AttributeError",
                                             "ImportError", "ModuleNotFoundError"}) != nullptr;
}

// Export says what it cannot take by errors of any type, and so does a program that is called with
// other inputs than its examples. What Python raises by itself in their code is no such word.
Failure failure_of(const ScriptCall& call, const PythonError& error, bool eager_raises) {
  Failure failure = classify(error, eager_raises);
  const PythonException& cause = error.back();
  const bool is_accident = !cause.from_python && !cause.frames.empty() &&
                           contains(std::array<std::string_view, 4>{"AttributeError", "IndexError",
                                                                    "KeyError", "TypeError"},
                                    cause.type) &&
                           cause.frames.back().starts_with("torch.");
  if (call.may_decline && !eager_raises && !is_accident) {
    failure.type = Failure::Class::refused;
  }
  return failure;
}

struct Doubt {
  std::string why;
  bool of_draws = false;
};

// What a case cannot do, and a script can: depend on more than its inputs.
std::optional<Doubt> doubt_of(const Outcome& found, ScriptReference& reference,
                              const Sighting& compiled, const Observation& eager) {
  const Focus& focus = found.focus;
  const bool of_values = focus.aspect == Focus::Aspect::values;
  if (!is_finding(found.verdict) || (!of_values && !depends_on_values(found.verdict))) {
    return std::nullopt;
  }
  const bool of_fact = focus.aspect == Focus::Aspect::fact;
  const std::string_view open = reference.trust().otherwise.open_cause;
  if (!of_values && !open.empty() && (of_fact || !reference.is_traced_whole())) {
    return Doubt{formatted("it may depend on {}", open), open == random_numbers};
  }
  if (compiled.raced) {
    return Doubt{"another of the script's threads ran during the call"};
  }
  if (of_fact && contains(compiled.set_in_compiling, focus.result)) {
    return Doubt{"the script's own code changes it while it is being compiled"};
  }
  if (is_finding(judge_call(reference, eager, reference.as_if_compiled()).outcome.verdict)) {
    return Doubt{"eager itself does otherwise when it runs again, or is_compiling() says yes"};
  }
  return std::nullopt;
}

void compare(ScriptRun& run, const ScriptCall& call, const Sighting& eager,
             const Sighting& compiled, JudgedCall& judged) {
  const PythonError& error = compiled.report.error;
  const bool raises = !eager.report.error.empty();
  const Observation eager_end{.failure = failure_in(eager)};
  const Observation compiled_end{.failure = error.empty() ? compiled.death
                                                          : failure_of(call, error, raises)};
  const Observation& expected = eager_end.failure ? eager_end : eager.report.observation;
  const Observation& seen = compiled_end.failure ? compiled_end : compiled.report.observation;
  ScriptReference reference(run, call, eager, compiled);
  judged.identical = !compare_structure(reference.names(), expected, seen) &&
                     (expected.failure || differing_slots(expected, seen).empty());
  Judgement judgement = judge_call(reference, expected, seen);
  judged.drew_apart = judgement.hangs_on_draws;
  judged.outcome = std::move(judgement.outcome);
  if (const std::optional<Doubt> doubt = doubt_of(judged.outcome, reference, compiled, expected)) {
    const std::string what(first_line(judged.outcome.detail));
    judged.drew_apart = judged.drew_apart || doubt->of_draws;
    judged.outcome = {.verdict = Verdict::inconclusive,
                      .cause = doubt->why,
                      .unchecked = {formatted("{}: {}", what, doubt->why)}};
  }
}

}  // namespace

JudgedCall judge_halted_call(ScriptRun& run, const ScriptCall& call, const std::string& stage) {
  Sighting eager = run.eager({});
  if (eager.death) {
    return {.outcome = {.verdict = Verdict::reference_crash, .cause = eager.death->message},
            .in_backward = true};
  }
  const bool raises = !eager.report.error.empty();
  const Sighting compiled = run.compiled(eager.watch);
  JudgedCall judged{.eager_error = eager.report.error, .graphs = compiled.report.graphs};
  const std::string error = raises ? one_line(first_line(to_text(eager.report.error))) : "";
  Outcome& outcome = judged.outcome;
  judged.in_backward = eager.in_backward || compiled.in_backward || compiled.death;
  if (eager.in_backward) {
    outcome = {.verdict = Verdict::inconclusive, .cause = "autograd rejects it: " + error};
    outcome.unchecked = {"the results: " + outcome.cause};
    return judged;
  }
  if (!raises && !compiled.death && compiled.report.error.empty() &&
      compiled.watch != eager.watch) {
    eager = run.eager(compiled.watch);
  }
  compare(run, call, eager, compiled, judged);
  judged.in_backward = judged.in_backward || outcome.verdict == Verdict::gradient;
  outcome.stage = outcome.stage.empty() ? stage : outcome.stage;
  append(outcome.unchecked, eager.unchecked);
  if (outcome.verdict == Verdict::pass && is_slip(eager.report.error)) {
    outcome.unchecked.push_back("the results: both sides raise " + error);
  }
  return judged;
}

}  // namespace skew

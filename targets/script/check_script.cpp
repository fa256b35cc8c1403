#include "targets/script/check_script.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/algorithm.h"
#include "base/files.h"
#include "targets/script/halted_call.h"
#include "targets/script/own_check.h"

namespace skew {
namespace {

using Texts = std::vector<std::string>;

// A difference in strides alone must not hide a later, graver one.
bool is_grave(Verdict verdict) {
  return is_finding(verdict) && Contract().severity_of(verdict) > Severity::low;
}

// A loop would say the same of each of its calls.
void add_new(Texts& texts, const Texts& more) {
  for (const std::string& text : more) {
    if (!contains(texts, text)) {
      texts.push_back(text);
    }
  }
}

// Lets the script go on for a few calls, to see whether it makes the one that was presumed.
bool makes_backward_pass(ScriptRun& run) {
  constexpr size_t most_calls = 16;
  size_t calls = 0;
  while (run.is_presuming() && calls < most_calls && run.next_call()) {
    ++calls;
  }
  return !run.is_presuming();
}

// One run of the script, with each call judged.
struct Attempt {
  ScriptVerdict verdict;
  CheckedRun checked;
  Texts unchecked;
  Texts notes;
  std::map<size_t, size_t> calls;  // By function.
  size_t graphs = 0;
  bool returned = false;    // Some call did, on the eager side.
  bool drew_apart = false;  // Some call's two sides drew different random numbers.
  // It is no plain pass, perhaps only for a backward pass that the script has not made.
  bool presumed_wrongly = false;
  std::optional<std::string> wish_for_gpu;

  void take(const ScriptCall& call, JudgedCall judged) {
    Outcome& outcome = judged.outcome;
    graphs += call.ahead_of_time ? 1 : judged.graphs;
    returned = returned || judged.eager_error.empty();
    drew_apart = drew_apart || judged.drew_apart;
    checked.identical = checked.identical && judged.identical;
    if (!wish_for_gpu && asks_for_gpu(judged.eager_error)) {
      wish_for_gpu = one_line(first_line(to_text(judged.eager_error)));
    }
    const auto placed = [&](const std::string& text) {
      return formatted("in what line {} compiles, {}", call.line, text);
    };
    add_new(unchecked, mapped(outcome.unchecked, placed));
    add_new(notes, mapped(outcome.notes, placed));
    const bool follows = verdict.outcome.verdict == Verdict::pass &&
                         (calls.empty() || call.function == verdict.deciding.function);
    outcome.call = calls[call.function]++;
    if (follows || is_grave(outcome.verdict) || outcome.verdict > verdict.outcome.verdict) {
      verdict.outcome = std::move(outcome);
      verdict.deciding = call;
    }
  }
};

class ScriptCheck {
 public:
  ScriptCheck(const TorchTarget& host, const UserScript& script, RunSettings settings)
      : host_(host), script_(script), settings_(std::move(settings)) {
    settings_.timeout_seconds = host.settings().timeout_seconds;
    if (host.settings().uses_gpu) {
      host.worker().require_gpu();
      settings_.gpu = true;
    }
    settings_.offer_gpu = !settings_.gpu;
    in_place_ = std::exchange(settings_.in_place, false) || settings_.gpu;
  }

  ScriptVerdict run() {
    for (;;) {
      Attempt last = attempt();
      if (!learns_from(last)) {
        return conclude(std::move(last));
      }
    }
  }

 private:
  Attempt attempt() const {
    RunSettings settings = settings_;
    settings.in_place = in_place_;
    settings.presumes_backward = presumes_backward_ && !settings_.piece;
    ScriptRun run(host_.worker(), script_, settings);
    Attempt seen{.verdict = {.settings = settings_}, .checked = {.settings = settings_}};
    judge_calls(run, seen);
    seen.verdict.settings.backward = seen.checked.settings.backward = run.settings().backward;
    return seen;
  }

  void judge_calls(ScriptRun& run, Attempt& seen) const {
    size_t calls = 0;
    bool with_grad = false;
    while (const std::optional<ScriptCall> call = run.next_call()) {
      JudgedCall judged = judge_halted_call(run, *call, TorchTarget(host_, call->backend).stage());
      if (run.ending().need) {
        break;
      }
      with_grad = with_grad || call->grad;
      const bool is_presumed = judged.in_backward && run.is_presuming();
      seen.take(*call, std::move(judged));
      const Verdict verdict = seen.verdict.outcome.verdict;
      const bool ends = is_grave(verdict) || verdict == Verdict::reference_crash;
      if (ends && is_presumed && !makes_backward_pass(run)) {
        seen.presumed_wrongly = true;
        seen.checked.ending.need = run.ending().need;
        return;
      }
      if (settings_.on_progress) {
        settings_.on_progress(++calls, seen.verdict.outcome);
      }
      if (ends) {
        return;
      }
    }
    seen.checked.ending = run.ending();
    const bool is_plain = seen.verdict.outcome.verdict == Verdict::pass && seen.unchecked.empty() &&
                          (seen.checked.identical || run.ending().complaints.empty());
    seen.presumed_wrongly = run.is_presuming() && with_grad && !is_plain;
    if (!seen.wish_for_gpu) {
      seen.wish_for_gpu = wish_for_gpu(run.ending());
    }
  }

  void try_gpu() {
    settings_.offer_gpu = false;
    try {
      host_.worker().require_gpu();
      settings_.gpu = in_place_ = true;
    } catch (const InputError& error) {
      no_gpu_ = error.what();
    }
  }

  // Whether the script has to run again, with what this attempt has shown it to need.
  bool learns_from(const Attempt& last) {
    const ScriptEnding& ending = last.checked.ending;
    const Verdict verdict = last.verdict.outcome.verdict;
    settings_.backward = last.verdict.settings.backward;
    if (const std::optional<Need>& need = ending.need) {
      if (need->inductor) {
        host_.worker().warm_up_inductor();
      } else if (need->replicas) {
        in_place_ = false;
      } else if (need->backward) {
        settings_.backward.insert(*need->backward);
      } else {
        names_gpu_ = true;
        try_gpu();
      }
      return true;
    }
    if (last.presumed_wrongly) {
      presumes_backward_ = false;
      return true;
    }
    if (is_grave(verdict)) {
      // A busy machine can cause one time-out.
      return verdict == Verdict::hang && !std::exchange(has_hung_, true);
    }
    if (last.wish_for_gpu && settings_.offer_gpu) {
      try_gpu();
      return settings_.gpu;
    }
    if (last.drew_apart && !settings_.eager_numbers) {
      settings_.eager_numbers = true;
      under_own_numbers_ = ending.complaints;
      return true;
    }
    const auto cuts_short = [](const Complaint& complaint) {
      return complaint.is_assertion && complaint.stops;
    };
    return ending.calls > 0 && std::ranges::any_of(ending.complaints, cuts_short) &&
           !std::exchange(settings_.lenient, true);
  }

  // Why the script is skipped, if it is.
  std::optional<std::string> lack_of_gpu(const Attempt& last) const {
    const ScriptEnding& ending = last.checked.ending;
    const auto gives_up = [](const Complaint& complaint) {
      return complaint.is_exit || complaint.is_assertion;
    };
    const bool idles = names_gpu_ && ending.calls == 0 && ending.death.empty() &&
                       std::ranges::all_of(ending.complaints, gives_up);
    if (settings_.gpu || (!last.wish_for_gpu && !idles)) {
      return std::nullopt;
    }
    return formatted("the script needs a GPU ({}); {}",
                     last.wish_for_gpu.value_or("it names one, and compiles nothing without"),
                     no_gpu_);
  }

  // For a script that ran to its end with no grave finding.
  void judge_ending(Attempt& last) const {
    const ScriptEnding& ending = last.checked.ending;
    Outcome& outcome = last.verdict.outcome;
    if (const std::optional<std::string> why = lack_of_gpu(last)) {
      outcome = {.verdict = Verdict::skipped, .cause = *why};
      return;
    }
    require_packages(script_, ending);
    if (ending.calls == 0 && ending.unchecked.empty()) {
      explain_idleness(script_, ending);
    }
    if (outcome.verdict == Verdict::pass && last.graphs == 0 && last.returned) {
      outcome.verdict = Verdict::refused;
      outcome.cause = "it ran eagerly: Dynamo compiled no graph";
    }
    const bool is_slight = is_finding(outcome.verdict);
    if (outcome.verdict > Verdict::inconclusive && !is_slight) {
      return;
    }
    Outcome own = weigh_own_check(host_.worker(), script_, last.checked);
    add_new(last.unchecked, own.unchecked);
    add_new(last.notes, own.notes);
    if (is_slight && own.verdict == Verdict::refused) {
      last.unchecked.push_back("the rest of the script: " + one_line(own.cause));
    } else if (own.verdict != Verdict::pass) {
      own.call = outcome.call;
      own.stage = own.stage.empty() ? outcome.stage : own.stage;
      outcome = std::move(own);
    } else if (!under_own_numbers_.empty() && ending.complaints.empty()) {
      last.notes.push_back(
          formatted("the script's own check fails ({}) only since compiled code draws other random "
                    "numbers",
                    to_text(under_own_numbers_.front())));
    }
  }

  ScriptVerdict conclude(Attempt last) const {
    Outcome& outcome = last.verdict.outcome;
    if (!is_grave(outcome.verdict) && outcome.verdict != Verdict::reference_crash) {
      judge_ending(last);
    }
    add_new(last.unchecked, last.checked.ending.unchecked);
    if (outcome.verdict == Verdict::pass && !last.unchecked.empty()) {
      outcome.verdict = Verdict::inconclusive;
      outcome.cause = "not all of it was compared";
    }
    if (settings_.eager_numbers) {
      last.notes.emplace_back(
          "values were compared under inductor.fallback_random, so that both sides draw the same "
          "random numbers");
    }
    outcome.unchecked = std::move(last.unchecked);
    outcome.notes = std::move(last.notes);
    return std::move(last.verdict);
  }

  const TorchTarget& host_;
  const UserScript& script_;
  RunSettings settings_;
  // Not in the settings, since others who run the script with those could not start it again.
  bool in_place_ = false;
  bool presumes_backward_ = true;
  bool names_gpu_ = false;
  std::string no_gpu_;  // Why there is none.
  bool has_hung_ = false;
  std::vector<Complaint> under_own_numbers_;
};

}  // namespace

ScriptVerdict check_script(const TorchTarget& host, const UserScript& script,
                           RunSettings settings) {
  read_file(script.path);  // For its error, if the file cannot be read.
  if (!settings.backend.empty()) {
    host.worker().require_backend(settings.backend);
  }
  return ScriptCheck(host, script, std::move(settings)).run();
}

}  // namespace skew

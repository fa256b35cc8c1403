#include "targets/script/own_check.h"

#include <algorithm>

#include "base/algorithm.h"
#include "oracle/judge/structure.h"
#include "targets/script/ending.h"

namespace skew {
namespace {

bool has_complaint(const ScriptEnding& ending, const Complaint& wanted) {
  return std::ranges::any_of(ending.complaints, [&](const Complaint& complaint) {
    return complaint.line == wanted.line && complaint.place == wanted.place &&
           complaint.error.front().type == wanted.error.front().type;
  });
}

Outcome failed_check(const Complaint& complaint) {
  const std::string text = to_text(complaint);
  return {.verdict = Verdict::value,
          .cause = text,
          .detail = formatted("the script's own check\n  eager:    passes\n  compiled: {}", text),
          .contrasts = {{"the script's own check", "passes", text}}};
}

class Weighing {
 public:
  Weighing(Worker& worker, const UserScript& script, const CheckedRun& checked)
      : worker_(worker), script_(script), checked_(checked), control_(run_alone(false)) {}

  Outcome run() {
    if (!checked_.ending.death.empty()) {
      return weigh_death();
    }
    for (const Complaint& complaint : checked_.ending.complaints) {
      if (has_complaint(control_, complaint)) {
        note_own_failure(complaint);
      } else if (std::optional<Outcome> found = weigh(complaint)) {
        return std::move(*found);
      }
    }
    return outcome_;
  }

 private:
  ScriptEnding run_alone(bool compiles, const std::string& backend = "") const {
    RunSettings settings = checked_.settings;
    settings.halts = false;
    settings.compiles = compiles;
    settings.backend = backend.empty() ? settings.backend : backend;
    ScriptRun run(worker_, script_, settings);
    run.next_call();
    return run.ending();
  }

  void leave_rest_unchecked(const std::string& why) {
    outcome_.unchecked.push_back("the rest of the script: " + why);
  }

  // In the script's own backward pass, say.
  Outcome weigh_death() {
    const std::string& death = checked_.ending.death;
    if (control_.death.empty() && run_alone(true).death == death) {
      const Failure failure{
          .type = checked_.ending.hung ? Failure::Class::hang : Failure::Class::crash,
          .message = death};
      return compare_structure({}, {}, {.failure = failure}).value_or(Outcome());
    }
    leave_rest_unchecked(death);
    return outcome_;
  }

  void note_own_failure(const Complaint& complaint) {
    const std::string text = formatted("it fails without compiling too ({})", to_text(complaint));
    if (complaint.stops) {
      leave_rest_unchecked(text);
    } else {
      outcome_.notes.push_back(text);
    }
  }

  // For one that it has only when compiled.
  std::optional<Outcome> weigh(const Complaint& complaint) {
    const std::string text = to_text(complaint);
    if (!control_.death.empty() || !has_complaint(run_alone(true), complaint) ||
        has_complaint(run_alone(false), complaint)) {
      outcome_.unchecked.push_back(
          formatted("the script's own check: it does not always fail ({})", text));
      return std::nullopt;
    }
    const Failure failure = classify(complaint.error, false);
    if (failure.type == Failure::Class::refused) {
      return Outcome{.verdict = Verdict::refused, .cause = failure.message};
    }
    if (!failure.stage.empty() || failure.type != Failure::Class::raised) {
      return compare_structure({}, {}, {.failure = failure});
    }
    // aot_eager calls eager's kernels, so what fails there too is no matter of rounding.
    if (checked_.identical || has_complaint(run_alone(true, "aot_eager"), complaint)) {
      return failed_check(complaint);
    }
    outcome_.notes.push_back(formatted(
        "the script's own check fails ({}), though its calls differ only by rounding", text));
    if (checked_.ending.calls < control_.calls) {
      leave_rest_unchecked("its own check stops it");
    }
    return std::nullopt;
  }

  Worker& worker_;
  const UserScript& script_;
  const CheckedRun& checked_;
  ScriptEnding control_;  // With compilation off.
  Outcome outcome_;
};

}  // namespace

Outcome weigh_own_check(Worker& worker, const UserScript& script, const CheckedRun& checked) {
  if (checked.ending.complaints.empty() && checked.ending.death.empty()) {
    return {};
  }
  return Weighing(worker, script, checked).run();
}

}  // namespace skew

// Reduces the source of a failing script that fits no case.
#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/triage/investigate_script.h"
#include "fuzz/triage/write_up.h"
#include "targets/blame.h"
#include "targets/script/shrink.h"
#include "targets/script/source.h"

namespace skew {
namespace {

constexpr size_t slow_patience = 2;

bool has_failed(const ScriptEnding& ending) {
  return !ending.complaints.empty() || !ending.death.empty();
}

ScriptEvidence evidence_of(const FailingScript& failing) {
  const ScriptVerdict& verdict = failing.verdict;
  Worker& worker = failing.host.worker();
  ScriptEvidence evidence{.selection = failing.subject.selection.on(verdict.deciding.backend),
                          .source = movable_source(worker, failing.script),
                          .outcome = verdict.outcome,
                          .origin = failing.origin,
                          .reproduction = {.target = verdict.deciding.backend,
                                           .torch_version = failing.host.torch_version(),
                                           .ahead_of_time = verdict.deciding.ahead_of_time}};
  if (const std::string& chosen = verdict.settings.backend;
      !chosen.empty() && !contains(chosen, ':')) {
    evidence.source = with_backend(worker, evidence.source, chosen);
  }
  evidence.replayed = failing.subject.selection.on(
      contains(verdict.settings.backend, ':') ? verdict.settings.backend : default_target);
  evidence.other_versions = failing.controls.verdicts();
  return evidence;
}

void make_runnable(const FailingScript& failing, ScriptEvidence& evidence) {
  Options options = failing.verdict.settings.options;
  if (failing.verdict.settings.eager_numbers) {
    options["inductor.fallback_random"] = true;
  }
  evidence.reproduction.source = runnable_alone(failing.host.worker(), evidence.source, options);
}

class SourceReduction {
 public:
  explicit SourceReduction(FailingScript& failing)
      : failing_(failing), host_(failing.host), evidence_(evidence_of(failing)) {
    const RunSettings& learnt = failing.verdict.settings;
    settings_ = {.backend = contains(learnt.backend, ':') ? learnt.backend : "",
                 .options = learnt.options,
                 .eager_numbers = learnt.eager_numbers,
                 .gpu = learnt.gpu,
                 .timeout_seconds = learnt.timeout_seconds,
                 .ledger = folder_.path() / "ledger"};
  }

  Dossier run() {
    failing_.tell_step("reducing its source");
    failing_.parent.send({{"lines", line_count(evidence_.source)}});
    host_.worker().warm_up_dynamo();
    if (!failing_.should_stop() && start()) {
      move_to_first_stage();
      rewrites_ = cures(Trial::Depth::rewrites);
      evidence_.source =
          shrink_source(host_.worker(), evidence_.source,
                        {.try_out = [&](const std::string& source) { return try_out(source); },
                         .on_progress = [&](const std::string& source) { tell_progress(source); },
                         .should_stop = failing_.should_stop,
                         .patience = is_slow() ? slow_patience : Shrinking().patience});
      evidence_.finished = !failing_.should_stop();
      put(evidence_.source);
      evidence_.origin.cures = rewrites_.empty() ? cures(Trial::Depth::lowerings) : rewrites_;
    }
    confirm();
    evidence_.environment = evidence_.selection.on(default_python_target)
                                .descriptor()
                                .python.environment(host_.target());
    return write_up(evidence_);
  }

 private:
  void put(const std::string& source) const { write_file(path_, source); }

  ScriptEnding run_alone(bool compiles) const {
    RunSettings settings = settings_;
    settings.halts = false;
    settings.compiles = compiles;
    settings.timeout_seconds = compiles ? settings.timeout_seconds : eager_seconds_;
    return host_.run(path_, settings);
  }

  Outcome check(const std::string& backend = "") const {
    RunSettings settings = settings_;
    settings.backend = backend.empty() ? settings.backend : backend;
    try {
      return host_.check(path_, settings).outcome;
    } catch (const InputError&) {
      return {.verdict = Verdict::skipped};
    }
  }

  // An export is made with compilation off too, so one that fails does so either way.
  bool is_sound(const ScriptEnding& eager) const {
    const bool may_fail = !has_own_check() || (failing_.verdict.deciding.ahead_of_time &&
                                               symptom_is_signature(evidence_.outcome));
    return eager.calls > 0 && eager.death.empty() && (may_fail || eager.complaints.empty());
  }

  bool has_own_check() const { return evidence_.reproduction.has_own_check; }

  bool fails_by_itself() {
    evidence_.reproduction.has_own_check = true;
    return evidence_.reproduction.has_own_check =
               is_sound(run_alone(false)) && has_failed(run_alone(true));
  }

  // Returns whether the script still fails in its new place.
  bool start() {
    put(evidence_.source);
    const Clock::time_point begun = Clock::now();
    eager_seconds_ = settings_.timeout_seconds;
    run_alone(false);
    // An edit can make a loop endless.
    constexpr double slack = 10;
    eager_seconds_ = slack * (1 + seconds_since(begun));
    fails_by_itself();
    const Outcome outcome = check();
    settings_.is_edited = true;
    if (outcome.verdict != evidence_.outcome.verdict) {
      return false;
    }
    evidence_.outcome = outcome;
    return true;
  }

  // A script that names an earlier stage is quicker to try, and tells a maintainer more.
  void move_to_first_stage() {
    const ScriptCall& call = failing_.verdict.deciding;
    if (call.ahead_of_time || call.own_backend || !settings_.backend.empty()) {
      return;
    }
    const Blame blame = blame_stage(evidence_.selection, evidence_.outcome,
                                    [&](const Selection& stage) { return check(stage.target); });
    evidence_.ablation = blame.ablation;
    if (blame.cheapest.target == call.backend) {
      return;
    }
    const Outcome before = std::exchange(evidence_.outcome, blame.outcome);
    const std::string moved = with_backend(host_.worker(), evidence_.source, blame.cheapest.target);
    if (try_out(moved) == Tried::fails) {
      evidence_.source = moved;
      evidence_.reproduction.target = blame.cheapest.target;
    } else {
      evidence_.outcome = before;
      put(evidence_.source);
    }
  }

  Trial trial(Trial::Depth depth = Trial::Depth::rewrites) const {
    return {.check = [this](const Options& /*changes*/) { return check(); },
            .host = &host_.target(),
            .depth = depth};
  }

  const Descriptor& stage() const {
    return evidence_.selection.on(evidence_.reproduction.target).descriptor();
  }

  // Each try builds a whole package.
  bool is_slow() const { return failing_.verdict.deciding.ahead_of_time && stage().builds_kernels; }

  std::vector<Cure> cures(Trial::Depth depth) const {
    const bool pays = !failing_.verdict.deciding.ahead_of_time && !failing_.should_stop();
    return pays && stage().find_cures ? stage().find_cures(trial(depth)) : std::vector<Cure>();
  }

  Tried try_out(const std::string& source) {
    put(source);
    if (!is_sound(run_alone(false))) {
      return Tried::unsound;
    }
    if (has_own_check() && !has_failed(run_alone(true))) {
      return Tried::lost;
    }
    const Outcome outcome = check();
    const auto still_cures = [&](const Cure& cure) {
      return stage().cure_among(trial(), {cure}).has_value();
    };
    if (symptom_of(outcome) != symptom_of(evidence_.outcome) ||
        outcome.focus.aspect != evidence_.outcome.focus.aspect ||
        !std::ranges::all_of(rewrites_, still_cures) ||
        !failing_.controls.agree_on(path_, settings_)) {
      return Tried::lost;
    }
    evidence_.outcome = outcome;
    return Tried::fails;
  }

  void tell_progress(const std::string& source) {
    evidence_.source = source;
    make_runnable(failing_, evidence_);
    tell_dossier(failing_.parent, write_up(evidence_));
    failing_.tell_step(counted(line_count(source), "line") + " left");
  }

  // As a maintainer would run it: first in scalar code, which needs no probe of the processor.
  void confirm() {
    put(evidence_.source);
    failing_.tell_step("confirming it in a new process");
    make_runnable(failing_, evidence_);
    // What the script caught and ignored at first, it may now raise.
    if (!has_own_check()) {
      fails_by_itself();
    }
    ScriptReproduction& reproduction = evidence_.reproduction;
    const auto fails_afresh = [&] {
      return host_.run_afresh(script_reproducer(evidence_.outcome, reproduction),
                              reproduction.needs_vectors) != 0;
    };
    evidence_.attempts = 1;
    evidence_.repeats = fails_afresh() ? 1 : 0;
    if (evidence_.repeats == 0 && host_.worker().is_inductor_warm()) {
      reproduction.needs_vectors = true;
      evidence_.repeats = fails_afresh() ? 1 : 0;
      reproduction.needs_vectors = evidence_.repeats == 1;
    }
  }

  FailingScript& failing_;
  const ScriptHost& host_;
  ScriptEvidence evidence_;
  ScratchFolder folder_;
  std::filesystem::path path_ = folder_.path() / reduced_script_name;
  RunSettings settings_;
  double eager_seconds_ = 0;
  std::vector<Cure> rewrites_;
};

}  // namespace

Dossier unreduced(const FailingScript& failing) {
  ScriptEvidence evidence = evidence_of(failing);
  make_runnable(failing, evidence);
  return write_up(evidence);
}

Dossier reduce_as_source(FailingScript& failing) {
  return SourceReduction(failing).run();
}

}  // namespace skew

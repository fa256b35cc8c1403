#include "fuzz/triage/investigate_script.h"

#include "fuzz/triage/checker.h"

namespace skew {
namespace {

// Reducing a longer case takes more compilations than reducing its source does.
constexpr size_t most_imported_steps = 400;

// A case has no Python state, no check of its own, and is not exported.
bool may_fit_a_case(const ScriptVerdict& verdict) {
  const Outcome& outcome = verdict.outcome;
  const bool is_own_check =
      outcome.verdict == Verdict::value && outcome.focus.aspect == Focus::Aspect::ending;
  return !verdict.deciding.ahead_of_time && !is_own_check &&
         outcome.focus.aspect != Focus::Aspect::fact;
}

// An error does not tell in which pass it arose.
std::string direction_of(const ScriptVerdict& verdict) {
  const Outcome& outcome = verdict.outcome;
  if (outcome.verdict == Verdict::gradient) {
    return outcome.focus.aspect == Focus::Aspect::requires_grad ? "forward" : "backward";
  }
  const bool is_open =
      outcome.focus.aspect == Focus::Aspect::ending && !verdict.settings.backward.empty();
  return is_open ? "" : "forward";
}

Cut find_place(FailingScript& failing, size_t enough) {
  failing.tell_step(formatted("it fails ({}); looking for the place",
                              verdict_names[failing.verdict.outcome.verdict]));
  Cut cut = failing.host.cut(failing.script.path, failing.verdict, enough, failing.should_stop);
  if (cut.piece) {
    failing.origin = {cut.culprit.place, cut.culprit.name, direction_of(*cut.piece)};
    failing.parent.send({{"original", cut.steps}});
    tell_dossier(failing.parent, unreduced(failing));
  }
  return cut;
}

Dossier reduce_failing(FailingScript& failing) {
  if (may_fit_a_case(failing.verdict)) {
    const Cut cut = find_place(failing, shortest_run);
    std::optional<Dossier> dossier = cut.piece ? reduce_as_case(failing, *cut.piece) : std::nullopt;
    if (!dossier && cut.steps <= most_imported_steps) {
      dossier = reduce_as_case(failing, failing.verdict);
    }
    if (dossier) {
      return std::move(*dossier);
    }
    if (cut.steps <= shortest_run) {
      find_place(failing, 0);
    }
  }
  return reduce_as_source(failing);
}

}  // namespace

void investigate_script(const Subject& subject, const UserScript& script, const Shared<bool>& stop,
                        const Channel& parent) {
  const ScriptHost host(subject.selection, script.arguments);
  if (!subject.selection.descriptor().runs_scripts) {
    const Case test = host.trace(script.path).test;
    parent.send({{"original", operator_names(test.graph).size()}});
    parent.send({{"step", ""}});
    Investigator(subject).investigate(nullptr, test, {}, stop, parent);
    return;
  }
  const auto tell_calls = [&](size_t calls, const Outcome& /*so_far*/) {
    parent.send({{"step", counted(calls, "call") + " checked"}});
  };
  ScriptVerdict verdict = host.check(script.path, {.on_progress = tell_calls});
  verdict.settings.on_progress = nullptr;
  if (verdict.outcome.verdict == Verdict::skipped && verdict.deciding.backend.empty()) {
    throw InputError(formatted("{}: {}", script.path.string(), verdict.outcome.cause));
  }
  if (is_finding(verdict.outcome.verdict)) {
    FailingScript failing{
        .subject = subject,
        .host = host,
        .script = script,
        .verdict = verdict,
        .origin = {.place = {verdict.deciding.source}, .direction = direction_of(verdict)},
        .should_stop = [&] { return stop.get(); },
        .parent = parent};
    if (!subject.baseline) {
      tell_dossier(parent, unreduced(failing));
    }
    failing.controls = ScriptControls(subject, script);
    if (failing.controls.baseline_shares(verdict.outcome.verdict)) {
      parent.send({{"outcome", verdict.outcome}, {"on_baseline", true}});
      return;
    }
    tell_dossier(parent, reduce_failing(failing));
  }
  parent.send({{"outcome", verdict.outcome}});
}

}  // namespace skew

// Imports a failing script, and has the case investigated.
#include "fuzz/triage/investigate_script.h"
#include "graph/yaml/case_file.h"
#include "oracle/failing_node.h"
#include "targets/blame.h"

namespace skew {
namespace {

// Checks on the first stage that fails, and without kernels if the failure shows without them.
class CaseTrials {
 public:
  CaseTrials(const Selection& selection, const Target& host, const Case& failing,
             const Outcome& outcome)
      : host_(host), stage_(blame_stage(selection, host, failing, outcome).cheapest) {
    target_ = stage_.start({&host, scrutiny_for(outcome)});
    if (scrutiny_for(outcome) != Scrutiny::full &&
        check(*target_, failing).verdict != outcome.verdict) {
      target_ = stage_.start({&host});
    }
  }

  std::vector<Cure> cures_of(const Case& test, Trial::Depth depth) const {
    const auto& find = stage_.descriptor().find_cures;
    return find ? find(trial_of(test, depth)) : std::vector<Cure>();
  }

  bool are_cures_of(const Case& test, const std::vector<Cure>& cures) const {
    return std::ranges::all_of(
        cures, [&](const Cure& cure) { return stage_.descriptor().is_cure(trial_of(test), cure); });
  }

 private:
  Trial trial_of(const Case& test, Trial::Depth depth = Trial::Depth::rewrites) const {
    const auto check_it = [this, &test](const Options& /*changes*/) {
      target_->prepare({&test, 1});
      return check(*target_, test);
    };
    return {.check = check_it, .host = &host_, .depth = depth};
  }

  const Target& host_;
  Selection stage_;
  std::unique_ptr<Target> target_;
};

// The reducer renames a case's values only at its very end, so `best` still has the trace's names.
void place_in(Origin& origin, const Import& import, const Case& best, const Case& reduced,
              const Outcome& outcome) {
  const std::optional<size_t> index = failing_node(reduced.graph, outcome);
  if (!index || *index >= best.graph.nodes.size()) {
    return;
  }
  const Node& node = best.graph.nodes[*index];
  if (const Traced* traced = import.traced_as(node)) {
    origin.place = traced->place;
    origin.op = traced->node.op->name;
  }
  if (outcome.focus.aspect == Focus::Aspect::ending) {
    origin.direction = std::ranges::any_of(reduced.calls, &Call::backward) ? "backward" : "forward";
  }
}

}  // namespace

std::optional<Dossier> reduce_as_case(FailingScript& failing, const ScriptVerdict& verdict) {
  if (failing.should_stop()) {
    return std::nullopt;
  }
  failing.tell_step("importing it");
  Import import;
  try {
    import = failing.host.import(failing.script.path, verdict, ImportedData::small);
  } catch (const NotImportable&) {
    return std::nullopt;
  }
  const Selection selection = selection_for(import, failing.subject.selection);
  if (!failing.controls.agree_on(import.test, selection)) {
    return std::nullopt;
  }
  if (!verdict.settings.piece) {
    failing.parent.send({{"original", operator_names(import.test.graph).size()}});
  }
  const std::unique_ptr<Target> target = selection.start({import.host.get()});
  const CaseTrials trials(selection, *target, import.test, import.outcome);
  // Another operator, rank or size can meet a like bug in another pass or decomposition.
  const std::vector<Cure> rewrites = trials.cures_of(import.test, Trial::Depth::rewrites);
  Case best = import.test;
  const auto tell_progress = [&](const Case& smaller) {
    best = smaller;
    failing.tell_step(counted(operator_names(best.graph).size(), "node") + " left");
  };
  const auto explain = [&](const Case& reduced, const Outcome& outcome) {
    Origin origin = failing.origin;
    place_in(origin, import, best, reduced, outcome);
    origin.cures = !rewrites.empty() || failing.should_stop()
                       ? rewrites
                       : trials.cures_of(reduced, Trial::Depth::lowerings);
    return origin;
  };
  const auto is_same_bug = [&](const Case& test) {
    return trials.are_cures_of(test, rewrites) && failing.controls.agree_on(test, selection);
  };
  tell_progress(best);
  std::optional<Dossier> dossier =
      investigate_in_place(selection, *target, import.test, import.outcome, {},
                           {.on_progress = tell_progress,
                            .should_stop = failing.should_stop,
                            .passes_controls = is_same_bug,
                            .explain = explain})
          .dossier;
  if (dossier) {
    dossier->attachments.merge(import.companions);
  }
  return dossier;
}

}  // namespace skew

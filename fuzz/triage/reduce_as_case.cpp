// Imports a failing script, and has the case investigated.
#include "fuzz/triage/case_trials.h"
#include "fuzz/triage/investigate_script.h"
#include "graph/yaml/case_file.h"
#include "oracle/failing_node.h"
#include "targets/blame.h"

namespace skew {
namespace {

std::vector<Cure> cures_of(const CaseTrials& trials, const Case& test, Trial::Depth depth) {
  const auto& find = trials.descriptor().find_cures;
  return find ? find(trials.of(test, depth)) : std::vector<Cure>();
}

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
  const CaseTrials trials(blame_stage(selection, *target, import.test, import.outcome).cheapest,
                          *target, import.test, import.outcome);
  // Another operator, rank or size can meet a like bug in another pass or decomposition.
  const std::vector<Cure> rewrites = cures_of(trials, import.test, Trial::Depth::rewrites);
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
                       : cures_of(trials, reduced, Trial::Depth::lowerings);
    return origin;
  };
  const auto is_same_bug = [&](const Case& test) {
    const auto cures = [&](const Cure& cure) {
      return trials.descriptor().cure_among(trials.of(test), {cure}).has_value();
    };
    return std::ranges::all_of(rewrites, cures) && failing.controls.agree_on(test, selection);
  };
  tell_progress(best);
  ShippedBugs shipped(selection);
  return investigate_in_place(selection, *target, import.test, import.outcome, {},
                              {.on_progress = tell_progress,
                               .should_stop = failing.should_stop,
                               .passes_controls = is_same_bug,
                               .explain = explain,
                               .shipped = &shipped,
                               .companions = import.companions,
                               .other_versions = failing.controls.verdicts()})
      .dossier;
}

}  // namespace skew

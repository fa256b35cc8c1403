#include "fuzz/triage/reproducer.h"

#include <algorithm>
#include <cmath>

#include "graph/case/draws.h"

namespace skew {
namespace {

PythonReproduction reproduction_of(const Selection& selection, Case test, const Outcome& outcome,
                                   const Circumstances& circumstances) {
  const std::unique_ptr<Target> target = selection.start();
  Options more = outcome.focus.options;
  if (!is_finding(outcome.verdict) &&
      std::ranges::any_of(test.graph.nodes, [](const Node& node) { return may_draw(node); })) {
    more = target->randomness(test).for_eagers_generator;
  }
  test.options.insert(more.begin(), more.end());
  return {.script = selection.descriptor().python.print(selection, test, circumstances.facts,
                                                        circumstances.trimmings),
          .target = selection.target,
          .torch_version = circumstances.facts.torch_version,
          .hang_seconds = static_cast<int>(std::ceil(selection.timeout())),
          .coverage = {.only_predictions = selection.contract().only_predicts,
                       .draws = target->randomness(test).source,
                       .failures = circumstances.failures,
                       .is_careful = circumstances.trimmings.is_careful}};
}

}  // namespace

Reproducer reproducer_for(const Selection& selection, const Case& test, const Outcome& outcome,
                          const Circumstances& circumstances) {
  const Descriptor& descriptor = selection.descriptor();
  if (descriptor.python.print) {
    return {
        "repro.py",
        python_reproducer(test, outcome, reproduction_of(selection, test, outcome, circumstances))};
  }
  return descriptor.own_reproducer ? descriptor.own_reproducer(selection, test) : Reproducer();
}

std::string suite_test_for(const Selection& selection, const Case& test, std::string_view name,
                           const std::vector<Verdict>& failures) {
  return python_test(test, name,
                     reproduction_of(selection, test, {},
                                     {.trimmings = {.is_a_test = true}, .failures = failures}));
}

}  // namespace skew

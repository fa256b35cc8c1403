#include "fuzz/triage/recognise.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/language.h"
#include "graph/yaml/case_file.h"
#include "oracle/ingredients.h"
#include "oracle/reduce/freeze.h"

namespace skew {
namespace {

// Every size becomes a backed one.
Case without_unbacked_sizes(const Case& test) {
  Case backed =
      without_nodes(test, [](const Node& node) { return node.op->traits.data_dependent; });
  for (Input& input : backed.inputs) {
    std::ranges::replace(input.dims, Dynamism::unbacked, Dynamism::automatic);
  }
  return backed;
}

// It has all that the finding needs, and passes without its surroundings.
bool comes_of_surroundings(const Case& failing, const std::vector<std::string>& needed,
                           const std::function<Outcome(const Case&)>& check) {
  std::vector<std::string> present = surroundings_of(failing);
  append(present, operator_names(failing.graph));
  return std::ranges::all_of(needed, [&](const auto& word) { return contains(present, word); }) &&
         check(without_surroundings(failing)).verdict == Verdict::pass;
}

}  // namespace

// A silent difference has no signature until it is reduced. But it is a known finding again if it
// goes away once that finding's operators are replaced by their true results, and either shows with
// those operators alone or belongs to a finding that keeps coming back.
const Finding* recognise(const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known,
                         const std::function<Outcome(const Case&)>& check) {
  for (const Finding& finding : known) {
    if (symptom_is_signature(outcome) && !finding.variants.empty() &&
        finding.answers_to(symptom_of(outcome))) {
      return &finding;
    }
    if (!finding.reduced || finding.symptom != symptom_of(outcome)) {
      continue;
    }
    if (symptom_is_signature(outcome)) {
      return &finding;
    }
    if (!finding.parts || finding.parts->basis == Signature::Basis::changing_aliasing) {
      continue;
    }
    if (finding.parts->basis == Signature::Basis::surroundings) {
      if (comes_of_surroundings(failing, finding.parts->operators, check)) {
        return &finding;
      }
      continue;
    }
    const auto name_of = [&](const Node& node) {
      return signature_name(node.op->name, kind_behind(finding.kind, finding.ops));
    };
    const std::vector<std::string> present = mapped(failing.graph.nodes, name_of);
    const std::vector<std::string>& culprits = finding.parts->operators;
    const bool needs_unbacked = finding.parts->unbacked;
    const bool reads_outside = finding.parts->basis == Signature::Basis::outside_reads;
    if ((reads_outside && !outcome.reads_outside_argument) ||
        !std::ranges::all_of(culprits, [&](const auto& name) { return contains(present, name); })) {
      continue;
    }
    const auto is_culprit = [&](const Node& node) { return contains(culprits, name_of(node)); };
    const auto shows_alone = [&] {
      const auto is_other = [&](const Node& node) { return computes(node) && !is_culprit(node); };
      return symptom_of(check(without_nodes(failing, is_other))) == finding.symptom;
    };
    const Case rest =
        needs_unbacked ? without_unbacked_sizes(failing) : without_nodes(failing, is_culprit);
    if (rest == failing) {
      continue;
    }
    const Outcome left = check(rest);
    // One case may show two known findings.
    const bool explained = is_finding(left.verdict)
                               ? recognise(rest, left, known, check) != nullptr && shows_alone()
                               : left.verdict == Verdict::pass &&
                                     (reads_outside || finding.count > 1 || shows_alone());
    if (explained) {
      return &finding;
    }
  }
  return nullptr;
}

std::optional<Dossier> as_repeat(const Selection& selection, const Trial& failing,
                                 const Outcome& outcome, std::vector<Finding> known,
                                 const std::function<Outcome(const Case&)>& check) {
  // After so many sightings, a finding is as ordinary as it is going to get.
  constexpr uint64_t settled_count = 8;
  const Case& test = *failing.test;
  const std::vector<std::string> present = ingredients_of(test);
  std::erase_if(known, [&](const Finding& finding) {
    return !symptom_is_signature(outcome) && !std::ranges::includes(present, finding.needs) &&
           (finding.count < settled_count || !finding.corpus.name.empty());
  });
  if (const Finding* same = recognise(test, outcome, known, check)) {
    return Dossier{*same};
  }
  Finding variant = describe_finding(test, outcome, selection.target, selection.contract());
  std::erase_if(known, [&](const Finding& finding) {
    return !finding.reduced || finding.origin.cures.empty() ||
           finding.severity < variant.severity || finding.cause.empty() ||
           finding.cause != cause_text(outcome, finding.origin.cures[0]);
  });
  const std::vector<Cure> cures =
      mapped(known, [](const Finding& finding) { return finding.origin.cures[0]; });
  const auto& cure_among = selection.descriptor().cure_among;
  const std::optional<Cure> cure =
      cures.empty() || !cure_among ? std::nullopt : cure_among(failing, cures);
  if (!cure) {
    return std::nullopt;
  }
  variant.needs = present;
  return Dossier{variant,
                 {{"case.yaml", to_yaml(test)}},
                 known[std::ranges::find(cures, *cure) - cures.begin()].id};
}

}  // namespace skew

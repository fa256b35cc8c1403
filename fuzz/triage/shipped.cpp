#include "fuzz/triage/shipped.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "fuzz/triage/recognise.h"
#include "graph/case/version_range.h"
#include "graph/yaml/case_file.h"
#include "oracle/ingredients.h"

namespace skew {
namespace {

constexpr auto corpus_files = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "corpus.inc"
});

CorpusEntry entry_of(std::string_view path, std::string_view text) {
  CorpusEntry entry{formatted("corpus/{}", path)};
  for (const std::string_view line : split(text, '\n')) {
    const bool is_near = line.starts_with("# Near upstream: ");
    if (is_near || line.starts_with("# Upstream: ")) {
      entry.link = trimmed(line.substr(line.find(':') + 1));
      entry.is_near = is_near;
    }
  }
  return entry;
}

bool is_related(const Selection& selection, const std::string& target) {
  return target == selection.target || contains(selection.descriptor().earlier_stages, target) ||
         contains(selection.on(target).descriptor().earlier_stages, selection.target);
}

bool has_failed_with(const ShippedBug& bug, const std::function<bool(Verdict)>& is_of_kind) {
  return std::ranges::any_of(bug.expectations, is_of_kind, &Expectation::verdict);
}

bool includes(const std::vector<std::string>& all, const std::vector<std::string>& some) {
  return std::ranges::all_of(some, [&](const std::string& one) { return contains(all, one); });
}

// With nothing but stand-ins and views, very different bugs have one signature.
bool is_telling(const Signature& signature, const Case& test) {
  return signature.basis != Signature::Basis::operators ||
         (!signature.any_operator && std::ranges::any_of(test.graph.nodes, computes));
}

std::vector<std::string> sorted_operators(const Case& test) {
  std::vector<std::string> names = operator_names(test.graph);
  sort_unique(names);
  return names;
}

}  // namespace

std::optional<Verdict> ShippedBug::expected_on(std::string_view torch_version) const {
  const auto found = std::ranges::find_if(expectations, [&](const Expectation& expectation) {
    return version_in_range(torch_version, expectation.torch);
  });
  return found == expectations.end() ? std::nullopt : std::optional(found->verdict);
}

std::vector<ShippedBug> shipped_bugs_for(const Selection& selection) {
  std::vector<ShippedBug> bugs;
  if (!selection.descriptor().has_worker) {
    return bugs;
  }
  for (const auto& [path, text] : corpus_files) {
    Case test = read_case(std::string(text));
    std::vector<Expectation> expectations = std::exchange(test.expectations, {});
    std::erase_if(expectations, [&](const Expectation& expectation) {
      return !is_related(selection, expectation.target) ||
             (!expectation.device.empty() && expectation.device != selection.device);
    });
    ShippedBug bug{entry_of(path, text), on_selected_device(selection, std::move(test)),
                   std::move(expectations)};
    if (has_failed_with(bug, is_finding) && bug.test.device == selection.device &&
        language_of(bug.test) <= selection.contract().language) {
      bugs.push_back(std::move(bug));
    }
  }
  return bugs;
}

const Outcome& ShippedBugs::outcome_of(const ShippedBug& bug, const Check& check) {
  if (!outcomes_.contains(bug.entry.name)) {
    outcomes_[bug.entry.name] = check(bug.test);
  }
  return outcomes_.at(bug.entry.name);
}

// A case's title has the start of its message, which spares most checks.
std::vector<const ShippedBug*> ShippedBugs::with_like_error(const Case& test,
                                                            const Outcome& outcome) const {
  constexpr size_t telling_length = 30;
  const std::string start = normalised_message(outcome.cause).substr(0, telling_length);
  std::vector<const ShippedBug*> alike;
  for (const ShippedBug& bug : bugs_) {
    if (bug.test.title.find(start) != std::string::npos) {
      alike.push_back(&bug);
    }
  }
  std::ranges::stable_partition(alike, [&](const ShippedBug* bug) {
    return includes(operator_names(test.graph), operator_names(bug->test.graph));
  });
  return alike;
}

const ShippedBug* ShippedBugs::recognise(const Case& failing, const Outcome& outcome,
                                         const Check& check) {
  if (symptom_is_signature(outcome)) {
    const std::vector<const ShippedBug*> alike = with_like_error(failing, outcome);
    const auto same = std::ranges::find_if(alike, [&](const ShippedBug* bug) {
      return symptom_of(outcome_of(*bug, check)) == symptom_of(outcome);
    });
    return same == alike.end() ? nullptr : *same;
  }
  const std::vector<std::string> present = operator_names(failing.graph);
  for (const ShippedBug& bug : bugs_) {
    if (!has_failed_with(bug, [&](Verdict kind) { return kind == outcome.verdict; })) {
      continue;
    }
    Finding finding = describe_finding(bug.test, outcome, "", {});
    finding.reduced = true;
    if (finding.parts && finding.parts->basis == Signature::Basis::operators &&
        is_telling(*finding.parts, bug.test) && includes(present, finding.parts->operators) &&
        includes(ingredients_of(failing), ingredients_of(bug.test)) &&
        symptom_of(outcome_of(bug, check)) == finding.symptom &&
        skew::recognise(failing, outcome, {finding}, check) != nullptr) {
      return &bug;
    }
  }
  return nullptr;
}

const ShippedBug* ShippedBugs::match(const Case& reduced, const Outcome& outcome,
                                     const Check& check, const CheckOn& check_on) {
  const auto outcome_anywhere = [&](const ShippedBug& bug) {
    const std::string& own = bug.expectations.front().target;
    const Outcome& here = outcome_of(bug, check);
    return is_finding(here.verdict) || !contains(selection_.descriptor().earlier_stages, own)
               ? here
               : check_on(own, bug.test);
  };
  if (symptom_is_signature(outcome)) {
    for (const ShippedBug* bug : with_like_error(reduced, outcome)) {
      if (symptom_of(outcome_anywhere(*bug)) == symptom_of(outcome)) {
        return bug;
      }
    }
    return nullptr;
  }
  const Signature own = signature_of(outcome, reduced);
  const Verdict kind = kind_behind(outcome.verdict, operator_names(reduced.graph));
  for (const ShippedBug& bug : bugs_) {
    const std::vector<std::string> names = operator_names(bug.test.graph);
    const auto is_alike = [&](Verdict other) {
      // State that goes wrong shows as any kind of wrong result.
      const bool are_silent = is_finding(other) && std::max(kind, other) <= Verdict::dtype;
      return kind_behind(other, names) == kind ||
             (are_silent && own.basis == Signature::Basis::surroundings);
    };
    Outcome supposed = outcome;
    supposed.verdict = kind;
    const Signature other = signature_of(supposed, bug.test);
    if (!has_failed_with(bug, is_alike) || other.basis != own.basis ||
        other.operators != own.operators ||
        !(is_telling(own, reduced) || sorted_operators(reduced) == sorted_operators(bug.test))) {
      continue;
    }
    // Wrong strides are one bug, whether or not as_strided makes wrong values of them.
    std::vector<std::string> allowed = ingredients_of(reduced);
    if (kind == Verdict::stride) {
      allowed.emplace_back(ingredient_names[Ingredient::as_strided]);
    }
    if (includes(allowed, ingredients_of(bug.test))) {
      const Outcome seen = outcome_anywhere(bug);
      if (is_alike(seen.verdict) &&
          normalised_message(seen.cause) == normalised_message(outcome.cause)) {
        return &bug;
      }
    }
  }
  return nullptr;
}

}  // namespace skew

#include "oracle/oracle.h"

#include <algorithm>
#include <cmath>

#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/extreme_operands.h"
#include "oracle/judge/missing_error.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/stability.h"
#include "oracle/judge/structure.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

Outcome inconclusive(std::string cause) {
  return {.verdict = Verdict::inconclusive, .cause = std::move(cause)};
}

// Rounding cannot excuse a compiler that fails in its own code.
bool depends_on_values(Verdict verdict) {
  return verdict != Verdict::crash && verdict != Verdict::hang &&
         verdict != Verdict::layout_assert && verdict != Verdict::compile_error &&
         verdict != Verdict::dtype && verdict != Verdict::gradient;
}

Quality quality_of(const Slot& slot, const Case& single, const CallAudit& audit) {
  if (slot.is_gradient()) {
    return contains(audit.nodes, Quality::unspecified) ? Quality::unspecified : Quality::rounded;
  }
  // The audit ran on this process's LibTorch, which may have raised where the target's did not.
  return audit.error ? Quality::rounded : audit.audit.quality_of(slot.name_in(single));
}

Verdict verdict_on_values(const Slot& slot) {
  if (slot.is_gradient()) {
    return Verdict::gradient;
  }
  return slot.is_input() ? Verdict::mutation : Verdict::value;
}

// The elements that the numeric rule does not excuse.
std::vector<Suspect> find_suspects(Target& target, const Case& single, const CallAudit& audit,
                                   const Observation& eager, const Observation& compiled) {
  std::vector<Suspect> suspects;
  for (const Slot& slot : differing_slots(eager, compiled)) {
    const Quality quality = quality_of(slot, single, audit);
    if (quality == Quality::unspecified) {
      continue;
    }
    const bool exact = quality == Quality::exact;
    std::vector<size_t> elements = unequal_elements(slot.in(eager), slot.in(compiled), exact);
    // Where there is no derivative, autograd's infinity or NaN is a convention.
    std::erase_if(elements, [&](size_t i) {
      return slot.is_gradient() && !std::isfinite(std::abs(slot.in(eager).number(i)));
    });
    suspects.push_back({slot, exact, std::move(elements)});
  }
  std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
  if (std::ranges::all_of(suspects, &Suspect::exact)) {
    return suspects;
  }
  const Observation precise = target.run_eager(float64_variant(single, audit)).front();
  for (Suspect& suspect : suspects) {
    const Slot& slot = suspect.slot;
    if (!suspect.exact && !precise.failure && slot.in(precise).size == slot.in(eager).size &&
        slot.in(precise).count() == slot.in(eager).count()) {
      suspect.precise = slot.in(precise);
      excuse_by_reference(slot.in(eager), slot.in(compiled), slot.in(precise), suspect.elements);
    }
  }
  std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
  return suspects;
}

// An overflow leaves an infinity or a NaN on one side, or an integer that was made of one.
bool looks_like_overflow(const Suspect& suspect, const Observation& eager,
                         const Observation& compiled) {
  const Snapshot& expected = suspect.slot.in(eager);
  const Snapshot& actual = suspect.slot.in(compiled);
  return !suspect.exact && std::ranges::all_of(suspect.elements, [&](size_t i) {
    return is_integral(expected.dtype) || !std::isfinite(std::abs(expected.number(i))) ||
           !std::isfinite(std::abs(actual.number(i)));
  });
}

// Whether float64 gives another count than eager does, or meets a check on it differently.
bool precision_decides_sizes(Target& target, const Case& single, const CallAudit& audit,
                             const Observation& eager) {
  const auto counts = [](const Node& node) { return node.op->traits.data_dependent; };
  if (!contains(audit.nodes, Quality::rounded) ||
      std::ranges::none_of(single.graph.nodes, counts)) {
    return false;
  }
  const Observation precise = target.run_eager(float64_variant(single, audit)).front();
  return precise.failure.has_value() != eager.failure.has_value() ||
         mapped(precise.outputs, &Snapshot::size) != mapped(eager.outputs, &Snapshot::size);
}

// Clears the elements for which eager's own result is arbitrary. Says why, if that clears the last.
std::optional<std::string> drop_arbitrary(Target& target, const Case& single,
                                          const Observation& eager, const Observation& compiled,
                                          std::vector<Suspect>& suspects) {
  if (suspects.empty()) {
    return std::nullopt;
  }
  excuse_stray_reads(target, single, eager, compiled, suspects);
  if (suspects.empty()) {
    return "eager's own result depends on memory that nothing has written";
  }
  const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
  if (std::ranges::any_of(suspects, is_gradient) && computes_with_nan(single)) {
    std::erase_if(suspects, is_gradient);
  }
  return suspects.empty() ? std::optional("a gradient is taken at NaN") : std::nullopt;
}

Outcome wrong_values(const Case& test, const Suspect& suspect, const Observation& eager,
                     const Observation& compiled) {
  const Slot& slot = suspect.slot;
  Outcome outcome{.verdict = verdict_on_values(slot), .focus = {Focus::Aspect::values, {slot}}};
  describe_elements(slot.title_in(test), slot.in(eager), slot.in(compiled), suspect.precise,
                    suspect.elements, slot.is_input(), outcome);
  if (suspect.precise) {
    outcome.focus.rounded = slot.in(eager).dtype;
  }
  return outcome;
}

Outcome judge_call(Target& target, const Case& test, size_t call, const Observation& eager,
                   const Observation& compiled) {
  if (eager.failure && eager.failure->type >= Failure::Class::crash) {
    return {.verdict = Verdict::reference_crash, .cause = eager.failure->message};
  }
  if (eager.failure && eager.failure->type == Failure::Class::refused) {
    return {.verdict = Verdict::skipped, .cause = eager.failure->message};
  }
  if (compiled.failure && compiled.failure->type == Failure::Class::refused) {
    return {.verdict = Verdict::refused, .cause = compiled.failure->message};
  }
  std::optional<Outcome> structural = compare_structure(test, eager, compiled);
  // Where only strides or aliasing differ, wrong values are the graver finding.
  const bool comparable =
      !eager.failure && !compiled.failure && (!structural || structural->verdict >= Verdict::alias);
  if (!structural && (!comparable || differing_slots(eager, compiled).empty())) {
    return {};
  }
  Case single = test;
  single.calls = {test.calls[call]};
  const CallAudit audit = audit_call(single, single.calls[0]);
  if (audit.undefined) {
    return inconclusive("undefined behaviour: " + *audit.undefined);
  }
  if (structural && structural->verdict == Verdict::missing_error) {
    if (std::optional<std::string> excuse = excuse_for_missing(structural->cause, single, audit)) {
      return inconclusive(std::move(*excuse));
    }
  }
  std::vector<Suspect> suspects;
  if (comparable) {
    suspects = find_suspects(target, single, audit, eager, compiled);
  }
  if (!structural && suspects.empty()) {
    return {};
  }
  if (const auto reason = drop_arbitrary(target, single, eager, compiled, suspects);
      reason && !structural) {
    return inconclusive(*reason);
  }
  const auto overflowed = [&](const Suspect& suspect) {
    return looks_like_overflow(suspect, eager, compiled);
  };
  if (!structural && std::ranges::all_of(suspects, overflowed) && may_overflow_inside(single)) {
    return inconclusive("an operator may overflow between its steps");
  }
  if (!structural || depends_on_values(structural->verdict)) {
    if (precision_decides_sizes(target, single, audit, eager)) {
      return inconclusive("in float64 a data-dependent size comes out differently");
    }
    if (audit.error && noise_moves_counts_before_error(target, single, audit)) {
      return inconclusive("rounding-sized noise changes a count that comes before the error");
    }
    if (!survives_noise(target, single, audit, eager, compiled, suspects, structural.has_value())) {
      return inconclusive("rounding-sized noise moves the result as much");
    }
  }
  Outcome outcome = suspects.empty() ? structural.value_or(Outcome())
                                     : wrong_values(test, suspects.front(), eager, compiled);
  const Focus& focus = outcome.focus;
  outcome.name = focus.slots.empty() ? focus.result : focus.slots.front().name_in(test);
  outcome.reads_outside_argument = audit.audit.read_outside_argument();
  return outcome;
}

}  // namespace

Outcome judge(Target& target, const Case& test, const Observations& eager,
              const Observations& compiled) {
  Outcome result;
  for (size_t call = 0; call < test.calls.size() && !is_finding(result.verdict); ++call) {
    Outcome outcome = judge_call(target, test, call, eager.at(call), compiled.at(call));
    if (outcome.verdict > result.verdict) {
      result = std::move(outcome);
      result.call = call;
    }
  }
  if (result.stage.empty()) {
    result.stage = target.stage();
  }
  return result;
}

Outcome check(Target& target, const Case& test) {
  const Observations eager = target.run_eager(test);
  return judge(target, test, eager, target.run_compiled(test));
}

}  // namespace skew

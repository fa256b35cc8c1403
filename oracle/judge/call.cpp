#include "oracle/judge/call.h"

#include <algorithm>
#include <cmath>

#include "graph/case/draws.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/allowed_rounding.h"
#include "oracle/judge/extreme_operands.h"
#include "oracle/judge/missing_error.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/open_gradients.h"
#include "oracle/judge/shared_draws.h"
#include "oracle/judge/stability.h"
#include "oracle/judge/structure.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

// Rounding cannot excuse a compiler that fails in its own code.
bool depends_on_values(Verdict verdict) {
  return verdict != Verdict::crash && verdict != Verdict::hang &&
         verdict != Verdict::layout_assert && verdict != Verdict::compile_error &&
         verdict != Verdict::dtype && verdict != Verdict::gradient;
}

Verdict verdict_on_values(const Slot& slot) {
  if (slot.is_gradient()) {
    return Verdict::gradient;
  }
  return slot.is_input() ? Verdict::mutation : Verdict::value;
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

// Runs eagerly on a target, and reads each input's storage in the dtype in which it can be
// compared.
class Legible : public Target {
 public:
  Legible(Target& target, const Case& single, const CallAudit& audit) : target_(target) {
    for (const Input& input : single.inputs) {
      readings_.push_back(audit.error ? std::nullopt : audit.audit.legible_as(input.name));
    }
  }

  std::string stage() const override { return target_.stage(); }
  Observations run_compiled(const Case& test) override { return target_.run_compiled(test); }
  Observations run_eager(const Case& single) override {
    return {read(std::move(target_.run_eager(single).front()))};
  }

  Observation read(Observation seen) const {
    for (size_t i = 0; i < std::min(seen.inputs.size(), readings_.size()); ++i) {
      if (const auto& reading = readings_[i]) {
        seen.inputs[i].dtype = reading->first;
      }
    }
    return seen;
  }

  std::optional<Quality> quality_of(const Slot& slot) const {
    const auto reading = slot.is_input() ? readings_[slot.index] : std::nullopt;
    return reading ? std::optional(reading->second) : std::nullopt;
  }

 private:
  Target& target_;
  std::vector<std::optional<std::pair<DType, Quality>>> readings_;
};

// Looks into a difference, in a case with one call.
class Inquiry {
 public:
  Inquiry(Target& target, const Case& single, const CallAudit& audit, const Observation& eager,
          const Observation& compiled, std::string_view of_call)
      : target_(target, single, audit),
        single_(single),
        audit_(audit),
        eager_(target_.read(eager)),
        compiled_(target_.read(compiled)),
        of_call_(of_call) {}

  Judgement run(const std::optional<Outcome>& structural, bool comparable) {
    if (const std::optional<std::string> excuse = excuse_for_call(structural)) {
      leave_unchecked("the results", *excuse);
      return result_;
    }
    if (comparable) {
      find_suspects();
      excuse_by_float64();
      excuse_allowed_rounding(target_, single_, audit_, eager_, compiled_, suspects_);
    }
    if (!structural && suspects_.empty()) {
      return result_;
    }
    const std::vector<Slot> slots = mapped(suspects_, &Suspect::slot);
    if (const std::optional<std::string> excuse = instability(structural)) {
      if (structural) {
        leave_unchecked(structural->contrasts.front().what, *excuse);
      }
      for (const Slot& slot : slots) {
        leave_unchecked(slot.title_in(single_), *excuse);
      }
      return result_;
    }
    Outcome outcome = suspects_.empty()
                          ? structural.value_or(Outcome())
                          : wrong_values(single_, suspects_.front(), eager_, compiled_);
    const Focus& focus = outcome.focus;
    outcome.name = focus.slots.empty() ? focus.result : focus.slots.front().name_in(single_);
    outcome.reads_outside_argument = audit_.audit.read_outside_argument();
    return {outcome};
  }

 private:
  void leave_unchecked(std::string_view what, const std::string& why) {
    Outcome& outcome = result_.outcome;
    outcome.verdict = Verdict::inconclusive;
    outcome.cause = outcome.cause.empty() ? why : outcome.cause;
    outcome.unchecked.push_back(formatted("{}{}: {}", what, of_call_, why));
  }

  std::optional<std::string> excuse_for_call(const std::optional<Outcome>& structural) {
    const bool draws = audit_.audit.draws() == Draws::open && may_draw(single_.graph);
    if (audit_.undefined) {
      result_.hangs_on_draws = draws;
      return "undefined behaviour: " + *audit_.undefined;
    }
    if (structural && structural->verdict == Verdict::missing_error) {
      return excuse_for_missing(structural->cause, single_, audit_);
    }
    return std::nullopt;
  }

  // What makes a slot's values unspecified, if anything does.
  std::string_view open_cause_of(const Slot& slot) {
    // The audit ran on this process's LibTorch, which may have raised where the target's did not.
    if (audit_.error) {
      if (audit_.audit.draws() == Draws::open && may_draw(single_.graph)) {
        return random_numbers;
      }
      return contains(audit_.nodes, Quality::unspecified) ? "values that PyTorch leaves open" : "";
    }
    if (!slot.is_gradient()) {
      return target_.quality_of(slot) ? "" : audit_.audit.open_cause_of(slot.name_in(single_));
    }
    if (open_gradients_.empty()) {
      open_gradients_ = causes_of_open_gradients(single_, audit_.audit.draws());
    }
    return open_gradients_[slot.index];
  }

  bool is_exact(const Slot& slot) const {
    return !audit_.error && !slot.is_gradient() &&
           target_.quality_of(slot).value_or(audit_.audit.quality_of(slot.name_in(single_))) ==
               Quality::exact;
  }

  // The elements that differ by more than the tolerance, and can be compared.
  void find_suspects() {
    for (const Slot& slot : differing_slots(eager_, compiled_)) {
      const bool exact = is_exact(slot);
      std::vector<size_t> elements = unequal_elements(slot.in(eager_), slot.in(compiled_), exact);
      if (elements.empty()) {
        continue;
      }
      if (const std::string_view cause = open_cause_of(slot); !cause.empty()) {
        leave_unchecked(slot.title_in(single_), formatted("it depends on {}", cause));
        result_.hangs_on_draws = result_.hangs_on_draws || cause == random_numbers;
        continue;
      }
      // Where there is no derivative, autograd's infinity or NaN is a convention.
      const auto has_no_derivative = [&](size_t i) {
        return slot.is_gradient() && !std::isfinite(std::abs(slot.in(eager_).number(i)));
      };
      if (std::erase_if(elements, has_no_derivative) > 0) {
        leave_unchecked(slot.title_in(single_), "eager's gradient is infinite or NaN");
      }
      suspects_.push_back({slot, exact, std::move(elements)});
    }
    std::erase_if(suspects_, std::mem_fn(&Suspect::cleared));
  }

  void excuse_by_float64() {
    if (std::ranges::all_of(suspects_, &Suspect::exact)) {
      return;
    }
    const Observation precise = target_.run_eager(float64_variant(single_, audit_)).front();
    for (Suspect& suspect : suspects_) {
      const Slot& slot = suspect.slot;
      if (suspect.exact || precise.failure || slot.in(precise).size != slot.in(eager_).size ||
          slot.in(precise).count() != slot.in(eager_).count()) {
        continue;
      }
      suspect.precise = slot.in(precise);
      if (excuse_by_reference(slot.in(eager_), slot.in(compiled_), slot.in(precise),
                              suspect.elements)) {
        result_.outcome.notes.push_back(
            formatted("{}{}: where they differ, compiled agrees with float64 and eager is the one "
                      "that is off",
                      slot.title_in(single_), of_call_));
      }
    }
    std::erase_if(suspects_, std::mem_fn(&Suspect::cleared));
  }

  // Clears the elements for which eager's own result is arbitrary. Says why, if that clears the
  // last.
  std::optional<std::string> drop_arbitrary() {
    if (suspects_.empty()) {
      return std::nullopt;
    }
    excuse_stray_reads(target_, single_, eager_, compiled_, suspects_);
    if (suspects_.empty()) {
      return "eager's own result depends on memory that nothing has written";
    }
    const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
    if (std::ranges::any_of(suspects_, is_gradient) && computes_with_nan(single_)) {
      std::erase_if(suspects_, is_gradient);
    }
    return suspects_.empty() ? std::optional("a gradient is taken at NaN") : std::nullopt;
  }

  // Why the case itself could be the cause of all that differs, if it could.
  std::optional<std::string> instability(const std::optional<Outcome>& structural) {
    if (std::optional<std::string> reason = drop_arbitrary(); reason && !structural) {
      return reason;
    }
    const auto overflowed = [&](const Suspect& suspect) {
      return looks_like_overflow(suspect, eager_, compiled_);
    };
    if (!structural && std::ranges::all_of(suspects_, overflowed) && may_overflow_inside(single_)) {
      return "an operator may overflow between its steps";
    }
    if (structural && !depends_on_values(structural->verdict)) {
      return std::nullopt;
    }
    if (precision_decides_sizes(target_, single_, audit_, eager_)) {
      return "in float64 a data-dependent size comes out differently";
    }
    if (audit_.error && noise_moves_counts_before_error(target_, single_, audit_)) {
      return "rounding-sized noise changes a count that comes before the error";
    }
    if (!survives_noise(target_, single_, audit_, eager_, compiled_, suspects_,
                        structural.has_value())) {
      return "rounding-sized noise moves the result as much";
    }
    return std::nullopt;
  }

  Legible target_;
  const Case& single_;
  const CallAudit& audit_;
  Observation eager_;
  Observation compiled_;
  std::string_view of_call_;  // " in call 2", if there are several.
  std::vector<std::string_view> open_gradients_;
  std::vector<Suspect> suspects_;
  Judgement result_;
};

}  // namespace

Judgement judge_call(Target& target, const Case& test, size_t call, const Observation& eager,
                     const Observation& compiled) {
  if (eager.failure && eager.failure->type >= Failure::Class::crash) {
    return {{.verdict = Verdict::reference_crash, .cause = eager.failure->message}};
  }
  if (eager.failure && eager.failure->type == Failure::Class::refused) {
    return {{.verdict = Verdict::skipped, .cause = eager.failure->message}};
  }
  if (compiled.failure && compiled.failure->type == Failure::Class::refused) {
    return {{.verdict = Verdict::refused, .cause = compiled.failure->message}};
  }
  const std::optional<Outcome> structural = compare_structure(test, eager, compiled);
  if (!structural && eager.failure) {
    return {{.notes = {formatted("call {} raises on both sides; eager says: {}", call + 1,
                                 one_line(first_line(eager.failure->message)))}}};
  }
  if (!structural && differing_slots(eager, compiled).empty()) {
    return {};
  }
  // Where only strides or aliasing differ, wrong values are the graver finding.
  const bool comparable =
      !eager.failure && !compiled.failure && (!structural || structural->verdict >= Verdict::alias);
  Case single = test;
  single.calls = {test.calls[call]};
  const std::string of_call = test.calls.size() > 1 ? formatted(" in call {}", call + 1) : "";
  const auto inquire = [&](const CallAudit& audit) {
    return Inquiry(target, single, audit, eager, compiled, of_call).run(structural, comparable);
  };
  // What does not depend on random numbers comes first, since comparing the rest may cost a
  // compilation.
  const CallAudit audit = audit_call(single, single.calls[0]);
  const Judgement first = inquire(audit);
  if (!first.hangs_on_draws || !drew_the_same(target, test, call, audit, compiled)) {
    return first;
  }
  return inquire(audit_call(single, single.calls[0], Draws::shared));
}

}  // namespace skew

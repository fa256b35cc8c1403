#include "oracle/judge/call.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/algorithm.h"
#include "oracle/judge/allowed_rounding.h"
#include "oracle/judge/extreme_operands.h"
#include "oracle/judge/missing_error.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/peers.h"
#include "oracle/judge/stability.h"
#include "oracle/judge/structure.h"
#include "oracle/judge/ties.h"

namespace skew {
namespace {

Verdict verdict_on_values(const Slot& slot) {
  if (slot.is_gradient()) {
    return Verdict::gradient;
  }
  return slot.is_input() ? Verdict::mutation : Verdict::value;
}

// An overflow leaves an infinity or a NaN on one side, or an integer that was made of one. A
// quotient by it is finite again, which only a wider reference can tell from a wrong result.
bool looks_like_overflow(const Suspect& suspect, const Observation& eager,
                         const Observation& compiled) {
  const Snapshot& expected = suspect.slot.in(eager);
  const Snapshot& actual = suspect.slot.in(compiled);
  const bool has_wider = suspect.precise != nullptr && suspect.precise->dtype != expected.dtype;
  return !suspect.exact && std::ranges::all_of(suspect.elements, [&](size_t i) {
    return !has_wider || !std::isfinite(std::abs(expected.number(i))) ||
           !std::isfinite(std::abs(actual.number(i)));
  });
}

// Whether float64 gives another count than eager does, or meets a check on it differently.
bool precision_decides_sizes(Reference& reference, const Observation& eager) {
  if (!reference.trust().counts) {
    return false;
  }
  const Observation precise = reference.in_float64();
  return precise.failure.has_value() != eager.failure.has_value() ||
         mapped(precise.outputs, &Snapshot::size) != mapped(eager.outputs, &Snapshot::size);
}

Outcome wrong_values(const SlotNames& names, const Suspect& suspect, const Observation& eager,
                     const Observation& compiled) {
  const Slot& slot = suspect.slot;
  Outcome outcome{.verdict = verdict_on_values(slot), .focus = {Focus::Aspect::values, {slot}}};
  describe_elements(slot.title_in(names), slot.in(eager), slot.in(compiled), suspect.precise,
                    suspect.elements, slot.is_input(), outcome);
  for (const size_t i : suspect.elements) {
    const Number expected = slot.in(eager).number(i);
    const double excess = distance(expected, slot.in(compiled).number(i)) -
                          (suspect.exact ? 0 : tolerance(slot.in(eager).dtype, expected));
    if (!outcome.focus.worst || excess > outcome.focus.worst->excess) {
      outcome.focus.worst = {i, excess};
    }
  }
  return outcome;
}

// Observations can take gigabytes, so one is copied only if it has to change.
const Observation& legible_in(std::optional<Observation>& room, const Observation& seen,
                              const Trust& trust) {
  const auto is_recast = [](const Trust::Part& part) { return part.legible_as.has_value(); };
  return std::ranges::any_of(trust.inputs, is_recast) ? room.emplace(legible(seen, trust)) : seen;
}

// Looks into a difference.
class Inquiry {
 public:
  Inquiry(Reference& reference, const Observation& eager, const Observation& compiled,
          std::string_view of_call)
      : reference_(reference),
        names_(reference.names()),
        trust_(reference.trust()),
        eager_(legible_in(eager_room_, eager, trust_)),
        compiled_(legible_in(compiled_room_, compiled, trust_)),
        of_call_(of_call) {}

  Judgement run(const std::optional<Outcome>& structural, bool comparable) {
    if (const std::optional<std::string> excuse = excuse_for_call(structural)) {
      leave_unchecked("the results", *excuse);
      return result_;
    }
    if (comparable) {
      find_suspects();
      excuse_by_float64();
      if (excuse_rounding(false)) {
        excuse_rounding(true);
      }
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
        leave_unchecked(slot.title_in(names_), *excuse);
      }
      return result_;
    }
    Outcome outcome = suspects_.empty()
                          ? structural.value_or(Outcome())
                          : wrong_values(names_, suspects_.front(), eager_, compiled_);
    const Focus& focus = outcome.focus;
    outcome.name = focus.slots.empty() ? focus.result : focus.slots.front().name_in(names_);
    outcome.reads_outside_argument =
        trust_.audited && trust_.audited->audit.audit.read_outside_argument();
    outcome.unchecked = std::move(result_.outcome.unchecked);
    return {outcome, result_.hangs_on_draws};
  }

 private:
  void leave_unchecked(std::string_view what, const std::string& why) {
    Outcome& outcome = result_.outcome;
    outcome.verdict = Verdict::inconclusive;
    outcome.cause = outcome.cause.empty() ? why : outcome.cause;
    outcome.unchecked.push_back(formatted("{}{}: {}", what, of_call_, why));
  }

  std::optional<std::string> excuse_for_call(const std::optional<Outcome>& structural) {
    if (!trust_.audited) {
      return std::nullopt;
    }
    const auto& [single, audit] = *trust_.audited;
    if (audit.undefined) {
      result_.hangs_on_draws = trust_.otherwise.open_cause == random_numbers;
      return "undefined behaviour: " + *audit.undefined;
    }
    if (structural && structural->verdict == Verdict::missing_error) {
      return excuse_for_missing(structural->cause, single, audit);
    }
    return std::nullopt;
  }

  bool is_true_of_call(bool (*question)(const Case&)) const {
    return trust_.audited && question(trust_.audited->single);
  }

  // The elements that differ by more than the tolerance, and can be compared.
  void find_suspects() {
    for (const Slot& slot : differing_slots(eager_, compiled_)) {
      const bool exact = trust_.in(slot).exact;
      std::vector<size_t> elements = unequal_elements(slot.in(eager_), slot.in(compiled_), exact);
      if (elements.empty()) {
        continue;
      }
      if (const std::string_view cause = trust_.in(slot).open_cause; !cause.empty()) {
        if (trust_.audited && slot.part == Slot::Part::output) {
          suspects_.push_back({slot, true,
                               indices_outside_ties(*trust_.audited, slot.index, slot.in(eager_),
                                                    slot.in(compiled_), std::move(elements))});
        }
        leave_unchecked(slot.title_in(names_), formatted("it depends on {}", cause));
        result_.hangs_on_draws = result_.hangs_on_draws || cause == random_numbers;
        continue;
      }
      const Snapshot& expected = slot.in(eager_);
      // Where there is no derivative, autograd's infinity or NaN is a convention.
      const auto has_no_derivative = [&](size_t i) {
        return slot.is_gradient() && !std::isfinite(magnitude(number_in(expected, i)));
      };
      if (std::erase_if(elements, has_no_derivative) > 0) {
        leave_unchecked(slot.title_in(names_), "eager's gradient is infinite or NaN");
      }
      suspects_.push_back({slot, exact, std::move(elements)});
    }
    std::erase_if(suspects_, std::mem_fn(&Suspect::cleared));
  }

  void excuse_by_float64() {
    if (std::ranges::all_of(suspects_, &Suspect::exact)) {
      return;
    }
    precise_ = legible(reference_.in_float64(), trust_);
    // A program that the audit could not follow to its end has a variant without results.
    const bool is_whole = !precise_.failure && precise_.outputs.size() == eager_.outputs.size() &&
                          precise_.inputs.size() == eager_.inputs.size() &&
                          precise_.gradients.size() == eager_.gradients.size();
    for (Suspect& suspect : suspects_) {
      const Slot& slot = suspect.slot;
      if (suspect.exact || !is_whole || slot.in(precise_).size != slot.in(eager_).size ||
          slot.in(precise_).count() != slot.in(eager_).count()) {
        continue;
      }
      const Snapshot& expected = slot.in(eager_);
      const Snapshot& actual = slot.in(compiled_);
      const Snapshot& precise = slot.in(precise_);
      suspect.precise = &precise;
      const bool eager_is_off = excuse_by_reference(expected, actual, precise, suspect.elements);
      suspect.is_as_accurate = !suspect.cleared() && is_as_accurate(expected, actual, precise);
      if (suspect.is_as_accurate) {
        excuse_by_peers(expected, actual, precise, suspect.elements);
        suspect.elements.shrink_to_fit();
      } else if (eager_is_off) {
        result_.outcome.notes.push_back(
            formatted("{}{}: where they differ, compiled agrees with float64 and eager is the one "
                      "that is off",
                      slot.title_in(names_), of_call_));
      }
    }
    std::erase_if(suspects_, std::mem_fn(&Suspect::cleared));
  }

  // Drops the suspects among the gradients, or among the rest, if they all look like rounding and
  // noise moves them as far. Returns whether none of them is left.
  bool excuse_rounding(bool gradients) {
    const auto is_asked = [&](const Suspect& one) { return one.slot.is_gradient() == gradients; };
    const auto looks_worse = [&](const Suspect& one) {
      return is_asked(one) && !looks_like_rounding(reference_, eager_, compiled_, one);
    };
    if (std::ranges::any_of(suspects_, looks_worse)) {
      return false;
    }
    std::vector<Suspect> tried;
    std::ranges::copy_if(suspects_, std::back_inserter(tried), is_asked);
    survived_noise_ = survives_noise(reference_, eager_, compiled_, tried, false);
    if (survived_noise_) {
      suspects_ = std::move(tried);
      return false;
    }
    if (tried.empty()) {
      std::erase_if(suspects_, is_asked);
    }
    return tried.empty();
  }

  // Clears the elements for which eager's own result is arbitrary. Says why, if that clears the
  // last.
  std::optional<std::string> drop_arbitrary() {
    if (suspects_.empty()) {
      return std::nullopt;
    }
    excuse_stray_reads(reference_, eager_, compiled_, suspects_);
    if (suspects_.empty()) {
      return "eager's own result depends on memory that nothing has written";
    }
    const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
    if (std::ranges::any_of(suspects_, is_gradient) && is_true_of_call(computes_with_nan)) {
      std::erase_if(suspects_, is_gradient);
    }
    return suspects_.empty() ? std::optional("a gradient is taken at NaN") : std::nullopt;
  }

  // Why the call itself could be the cause of all that differs, if it could.
  std::optional<std::string> instability(const std::optional<Outcome>& structural) {
    if (std::optional<std::string> reason = drop_arbitrary(); reason && !structural) {
      return reason;
    }
    const auto overflowed = [&](const Suspect& suspect) {
      return looks_like_overflow(suspect, eager_, compiled_);
    };
    if (!structural && std::ranges::all_of(suspects_, overflowed) &&
        is_true_of_call(may_overflow_inside)) {
      return "an operator may overflow between its steps";
    }
    if (structural && !depends_on_values(structural->verdict)) {
      return std::nullopt;
    }
    const bool may_follow_values = trust_.counts || eager_.failure || compiled_.failure;
    if (structural && may_follow_values && is_true_of_call(may_overflow_inside)) {
      return "an operator may overflow between its steps";
    }
    if (precision_decides_sizes(reference_, eager_)) {
      return "in float64 a data-dependent size comes out differently";
    }
    if (reference_.noise_moves_counts_before_error()) {
      return "rounding-sized noise changes a count that comes before the error";
    }
    if ((!survived_noise_ || suspects_.empty()) &&
        !survives_noise(reference_, eager_, compiled_, suspects_, structural.has_value())) {
      return "rounding-sized noise moves the result as much";
    }
    return std::nullopt;
  }

  Reference& reference_;
  const SlotNames& names_;
  const Trust& trust_;
  std::optional<Observation> eager_room_;
  std::optional<Observation> compiled_room_;
  const Observation& eager_;
  const Observation& compiled_;
  Observation precise_;
  std::string_view of_call_;
  std::vector<Suspect> suspects_;
  bool survived_noise_ = false;  // All of them have.
  Judgement result_;
};

}  // namespace

bool depends_on_values(Verdict verdict) {
  return verdict != Verdict::crash && verdict != Verdict::hang &&
         verdict != Verdict::layout_assert && verdict != Verdict::compile_error &&
         verdict != Verdict::dtype && verdict != Verdict::gradient;
}

Judgement judge_call(Reference& reference, const Observation& eager, const Observation& compiled,
                     std::string_view of_call) {
  if (eager.failure && eager.failure->type >= Failure::Class::crash) {
    return {{.verdict = Verdict::reference_crash, .cause = eager.failure->message}};
  }
  if (eager.failure && eager.failure->type == Failure::Class::refused) {
    return {{.verdict = Verdict::skipped, .cause = eager.failure->message}};
  }
  if (compiled.failure && compiled.failure->type == Failure::Class::refused) {
    return {{.verdict = Verdict::refused, .cause = compiled.failure->message}};
  }
  const std::optional<Outcome> structural = compare_structure(reference.names(), eager, compiled);
  if (!structural && eager.failure) {
    return {{.notes = {formatted("both sides raise{}; eager says: {}", of_call,
                                 one_line(first_line(eager.failure->message)))}}};
  }
  if (!structural && differing_slots(eager, compiled).empty()) {
    return {};
  }
  // Where only strides, aliasing or a fact differ, wrong values are the more telling finding.
  const bool comparable = !eager.failure && !compiled.failure &&
                          eager.outputs.size() == compiled.outputs.size() &&
                          (!structural || structural->verdict >= Verdict::alias ||
                           structural->focus.aspect == Focus::Aspect::fact);
  return Inquiry(reference, eager, compiled, of_call).run(structural, comparable);
}

}  // namespace skew

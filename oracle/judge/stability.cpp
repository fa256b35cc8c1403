#include "oracle/judge/stability.h"

#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/value/strides.h"
#include "oracle/judge/numeric.h"

namespace skew {
namespace {

bool moved_as_much(DType dtype, Number eager, Number compiled, Number noisy) {
  const double moved = distance(eager, noisy);
  const double gap = distance(eager, compiled);
  if (moved == 0) {
    return false;
  }
  // A result with no stable digit, such as 1 / (a - a), can land anywhere.
  const bool chaotic =
      moved > tolerance(dtype, eager) && reach_of_noise * moved >= magnitude(eager);
  return is_integral(dtype) || chaotic || gap <= reach_of_noise * moved;
}

// Behind several jumps, only a rare combination of them may go as far as the compiler went. So
// there are more trials while the noise has brought every suspect element part of the way.
constexpr size_t most_trials = 1024;
constexpr double telling_part_of_the_way = 0.03;

// Trials that are slow, as those of a large call are, stop at a suspect that is beyond doubt.
constexpr int64_t most_elements_of_small_call = 60'000;
constexpr size_t most_trials_if_large = 128;
constexpr size_t fewest_trials_if_smooth = 6;
constexpr size_t fewest_trials = 16;
constexpr size_t hasty_trials = 2;
constexpr double hopeless_part_of_the_way = 0.001;
// Without a jump, further trials take the noise only a little further.
constexpr double near_part_of_the_way = 0.2;

bool is_large(const Observation& seen) {
  int64_t elements = 0;
  for (const auto* part : {&seen.inputs, &seen.outputs}) {
    for (const Snapshot& tensor : *part) {
      elements += element_count(tensor.size);
    }
  }
  return elements > most_elements_of_small_call;
}

// How far the trials so far have moved the elements of one suspect.
class Reach {
 public:
  Reach(Suspect& suspect, const Observation& eager, const Observation& compiled)
      : suspect_(&suspect),
        eager_(&suspect.slot.in(eager)),
        compiled_(&suspect.slot.in(compiled)),
        parts_(suspect.elements.size()),
        was_much_(is_much(parts_.size())) {}

  // Drops the elements that this trial moves as far as the compiler did.
  void take(const Observation& noisy) {
    std::vector<size_t>& elements = suspect_->elements;
    const Snapshot& moved = suspect_->slot.in(noisy);
    size_t kept = 0;
    for (size_t at = 0; at < elements.size(); ++at) {
      const size_t i = elements[at];
      const Number expected = eager_->number(i);
      const Number actual = compiled_->number(i);
      const Number disturbed = moved.number(i);
      if (!moved_as_much(eager_->dtype, expected, actual, disturbed)) {
        const double gap = distance(expected, actual);
        const double part = gap == 0 ? 1 : distance(expected, disturbed) / gap;
        parts_[kept] = std::max(parts_[at], static_cast<float>(part));
        elements[kept++] = i;
      }
    }
    elements.resize(kept);
    parts_.resize(kept);
  }

  bool is_cleared() const { return suspect_->cleared(); }

  bool was_much() const { return was_much_; }

  bool has_come(double least) const {
    return std::ranges::all_of(parts_, [=](float part) { return part >= least; });
  }

  // Where nothing jumps, a few trials show the noise's reach at each element that it moves at all.
  // But rounding is a small jump too, and among many elements some stay put by chance, above all in
  // a half type. A jump that moves much of a tensor is soon met, or compiled code hardly met it.
  bool is_beyond_doubt(size_t trials, Reference& reference) const {
    if (trials >= fewest_trials && is_much(parts_.size())) {
      return true;
    }
    const auto short_of = [&](double limit) {
      return std::ranges::count_if(parts_, [=](float part) { return part > 0 && part < limit; });
    };
    return trials >= fewest_trials_if_smooth && !suspect_->is_as_accurate &&
           suspect_->precise != nullptr && reference.is_smooth(suspect_->slot.is_gradient()) &&
           !is_half(reference.coarsest_for(eager_->dtype)) &&
           (short_of(hopeless_part_of_the_way) > 0 || is_much(short_of(telling_part_of_the_way)));
  }

 private:
  bool is_much(size_t elements) const {
    constexpr size_t fewest = 64;
    return elements >= std::max(fewest, eager_->count() / 4);
  }

  Suspect* suspect_;
  const Snapshot* eager_;
  const Snapshot* compiled_;
  std::vector<float> parts_;  // Of the way to compiled's value, beside the suspect's elements.
  bool was_much_;             // Of the tensor, before any trial.
};

}  // namespace

// A value within rounding of a jump crosses it in about one trial of four, so 64 trials miss it
// once in a hundred million times. Smooth graphs only need enough to see the noise's usual reach.
size_t trials_for(Reference& reference, bool gradients) {
  return reference.is_smooth(gradients) ? 24 : 64;
}

Noise noise_of_trial(size_t trial, bool gradients) {
  const Noise forward = trial % 4 == 3 ? Noise::snap : Noise::jitter;
  return gradients ? Noise::differentiable : forward;
}

bool survives_noise(Reference& whole, const Observation& eager, const Observation& compiled,
                    std::vector<Suspect>& suspects, bool structure_differs) {
  // A wrong value explains the gradients that follow from it.
  const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
  const bool gradients = !suspects.empty() && std::ranges::all_of(suspects, is_gradient);
  if (!gradients) {
    std::erase_if(suspects, is_gradient);
  }
  std::vector<Reach> reaches;
  reaches.reserve(suspects.size());
  for (Suspect& suspect : suspects) {
    reaches.emplace_back(suspect, eager, compiled);
  }
  const bool large = is_large(eager);
  const std::unique_ptr<Reference> narrow =
      large && !structure_differs ? whole.narrowed(mapped(suspects, &Suspect::slot), eager)
                                  : nullptr;
  Reference& reference = narrow ? *narrow : whole;
  const bool slow = large || reference.is_slow();
  const auto goes_on = [&](size_t trial) {
    const bool is_smooth = reference.is_smooth(gradients);
    if (std::ranges::all_of(reaches, &Reach::is_cleared) &&
        (!structure_differs || (large && trial > 0 && is_smooth && !reference.trust().counts))) {
      return false;
    }
    const auto is_far = [](const Reach& one) { return !one.has_come(telling_part_of_the_way); };
    if (large && trial >= hasty_trials && reference.rigour() == Rigour::hasty &&
        std::ranges::any_of(reaches, is_far)) {
      return false;
    }
    if (trial < trials_for(reference, gradients)) {
      return true;
    }
    const auto is_widespread = [](const Reach& one) { return one.was_much() && !one.is_cleared(); };
    if (structure_differs || (slow && std::ranges::any_of(reaches, is_widespread))) {
      return false;
    }
    const double least = slow && is_smooth ? near_part_of_the_way : telling_part_of_the_way;
    return trial < (large ? most_trials_if_large : most_trials) &&
           std::ranges::all_of(reaches, [=](const Reach& one) { return one.has_come(least); });
  };
  for (size_t trial = 0; goes_on(trial); ++trial) {
    std::optional<Observation> disturbed =
        reference.under_noise(noise_of_trial(trial, gradients), trial);
    if (!disturbed) {
      break;
    }
    const Observation noisy = legible(std::move(*disturbed), reference.trust());
    if (compare_structure(reference.names(), eager, noisy)) {
      std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
      return false;
    }
    for (Reach& reach : reaches) {
      reach.take(noisy);
    }
    const auto certain = std::ranges::find_if(reaches, [&](const Reach& reach) {
      return slow && reach.is_beyond_doubt(trial + 1, reference);
    });
    if (certain != reaches.end()) {
      suspects.erase(suspects.begin(), suspects.begin() + (certain - reaches.begin()));
      break;
    }
  }
  std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
  return structure_differs || !suspects.empty();
}

void excuse_stray_reads(Reference& reference, const Observation& eager, const Observation& compiled,
                        std::vector<Suspect>& suspects) {
  const Observation again = legible(reference.on_poisoned_memory(), reference.trust());
  if (compare_structure(reference.names(), eager, again)) {
    return;
  }
  for (Suspect& suspect : suspects) {
    const Slot& slot = suspect.slot;
    std::erase_if(suspect.elements, [&](size_t i) {
      return moved_as_much(slot.in(eager).dtype, slot.in(eager).number(i),
                           slot.in(compiled).number(i), slot.in(again).number(i));
    });
  }
  std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
}

Observation legible(Observation seen, const Trust& trust) {
  for (size_t i = 0; i < std::min(seen.inputs.size(), trust.inputs.size()); ++i) {
    seen.inputs[i].dtype = trust.inputs[i].legible_as.value_or(seen.inputs[i].dtype);
  }
  return seen;
}

}  // namespace skew

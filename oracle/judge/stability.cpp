#include "oracle/judge/stability.h"

#include <algorithm>
#include <cmath>
#include <set>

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
  const bool chaotic = moved > tolerance(dtype, eager) && reach_of_noise * moved >= std::abs(eager);
  return is_integral(dtype) || chaotic || gap <= reach_of_noise * moved;
}

// Behind several jumps, only a rare combination of them may go as far as the compiler went. So
// there are more trials while the noise has brought every suspect element part of the way.
constexpr size_t most_trials = 1024;
constexpr double telling_part_of_the_way = 0.03;

}  // namespace

// A value within rounding of a jump crosses it in about one trial of four, so 64 trials miss it
// once in a hundred million times. A gradient jumps at every kink. Smooth graphs only need enough
// to see the noise's usual reach.
size_t trials_for(const Trust& trust, bool gradients) {
  return gradients || trust.jumps ? 64 : 24;
}

Noise noise_of_trial(size_t trial, bool gradients) {
  const Noise forward = trial % 4 == 3 ? Noise::snap : Noise::jitter;
  return gradients ? Noise::differentiable : forward;
}

bool survives_noise(Reference& reference, const Observation& eager, const Observation& compiled,
                    std::vector<Suspect>& suspects, bool structure_differs) {
  // A wrong value explains the gradients that follow from it.
  const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
  const bool gradients = !suspects.empty() && std::ranges::all_of(suspects, is_gradient);
  if (!gradients) {
    std::erase_if(suspects, is_gradient);
  }
  const size_t trials = trials_for(reference.trust(), gradients);
  std::set<std::pair<const Snapshot*, size_t>> shaky;
  const auto is_shaky = [&](const Suspect& suspect) {
    return std::ranges::all_of(
        suspect.elements, [&](size_t i) { return shaky.contains({&suspect.slot.in(eager), i}); });
  };
  for (size_t trial = 0; trial < most_trials && (structure_differs || !suspects.empty()); ++trial) {
    if (trial >= trials && (structure_differs || !std::ranges::all_of(suspects, is_shaky))) {
      break;
    }
    std::optional<Observation> disturbed =
        reference.under_noise(noise_of_trial(trial, gradients), trial);
    if (!disturbed) {
      return true;
    }
    const Observation noisy = legible(std::move(*disturbed), reference.trust());
    if (compare_structure(reference.names(), eager, noisy)) {
      return false;
    }
    for (Suspect& suspect : suspects) {
      const Slot& slot = suspect.slot;
      std::erase_if(suspect.elements, [&](size_t i) {
        const Number expected = slot.in(eager).number(i);
        const Number actual = slot.in(compiled).number(i);
        const Number moved = slot.in(noisy).number(i);
        if (distance(expected, moved) >= telling_part_of_the_way * distance(expected, actual)) {
          shaky.emplace(&slot.in(eager), i);
        }
        return moved_as_much(slot.in(eager).dtype, expected, actual, moved);
      });
    }
    std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
  }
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

#include "oracle/judge/stability.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "graph/support/algorithm.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/variants.h"
#include "oracle/poison.h"

namespace skew {
namespace {

// A value within rounding of a jump crosses it in about one trial of four, so 64 trials miss it
// once in a hundred million times. A gradient jumps at every kink. Smooth graphs only need enough
// to see the noise's usual reach.
size_t trials_for(const Case& single, const CallAudit& audit, bool gradients) {
  const bool jumps = std::ranges::any_of(
      single.graph.nodes, [](const Node& node) { return node.op->traits.discontinuous; });
  return gradients || (jumps && contains(audit.nodes, Quality::rounded)) ? 64 : 24;
}

bool moved_as_much(DType dtype, Number eager, Number compiled, Number noisy) {
  constexpr double reach = 3;
  const double moved = distance(eager, noisy);
  const double gap = distance(eager, compiled);
  if (moved == 0) {
    return false;
  }
  // A result with no stable digit, such as 1 / (a - a), can land anywhere.
  const bool chaotic = moved > tolerance(dtype, eager) && reach * moved >= std::abs(eager);
  return is_integral(dtype) || chaotic || gap <= reach * moved;
}

// Behind several jumps, only a rare combination of them may go as far as the compiler went. So
// there are more trials while the noise has brought every suspect element part of the way.
constexpr size_t most_trials = 1024;
constexpr double telling_part_of_the_way = 0.03;

}  // namespace

bool survives_noise(Target& target, const Case& single, const CallAudit& audit,
                    const Observation& eager, const Observation& compiled,
                    std::vector<Suspect>& suspects, bool structure_differs) {
  // A wrong value explains the gradients that follow from it.
  const auto is_gradient = [](const Suspect& suspect) { return suspect.slot.is_gradient(); };
  const bool gradients = !suspects.empty() && std::ranges::all_of(suspects, is_gradient);
  if (!gradients) {
    std::erase_if(suspects, is_gradient);
  }
  const std::array kinds{gradients ? Noise::differentiable : Noise::jitter,
                         gradients ? Noise::differentiable : Noise::snap};
  std::array variants{noise_variant(single, audit, kinds[0]),
                      noise_variant(single, audit, kinds[1])};
  if (variants[0].graph == single.graph) {
    return true;
  }
  const size_t trials = trials_for(single, audit, gradients);
  std::set<std::pair<const Snapshot*, size_t>> shaky;
  const auto is_shaky = [&](const Suspect& suspect) {
    return std::ranges::all_of(
        suspect.elements, [&](size_t i) { return shaky.contains({&suspect.slot.in(eager), i}); });
  };
  for (size_t trial = 0; trial < most_trials && (structure_differs || !suspects.empty()); ++trial) {
    if (trial >= trials && (structure_differs || !std::ranges::all_of(suspects, is_shaky))) {
      break;
    }
    Case& variant = variants[trial % 4 == 3 ? 1 : 0];
    if (audit.audit.draws() == Draws::shared) {
      variant = noise_variant(single, audit, kinds[trial % 4 == 3 ? 1 : 0], trial);
    } else {
      variant.seed = trial + 1;
    }
    const Observation noisy = target.run_eager(variant).front();
    if (compare_structure(single, eager, noisy)) {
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

void excuse_stray_reads(Target& target, const Case& single, const Observation& eager,
                        const Observation& compiled, std::vector<Suspect>& suspects) {
  const Poison poison(Poison::not_a_number);
  const Observation again = target.run_eager(single).front();
  if (compare_structure(single, eager, again)) {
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

bool noise_moves_counts_before_error(Target& target, const Case& single, const CallAudit& audit) {
  Case before = single;
  before.calls[0].backward = false;
  before.graph.nodes.resize(audit.nodes.size());
  before.graph.outputs.clear();
  for (const Node& node : before.graph.nodes) {
    if (node.op->traits.data_dependent) {
      append(before.graph.outputs, node.results);
    }
  }
  if (before.graph.outputs.empty() || !contains(audit.nodes, Quality::rounded)) {
    return false;
  }
  const Observation eager = target.run_eager(before).front();
  std::vector<Suspect> numbers;
  for (size_t i = 0; i < eager.outputs.size(); ++i) {
    if (!eager.outputs[i].is_tensor && is_integral(eager.outputs[i].dtype)) {
      numbers.push_back({.slot = {Slot::Part::output, i}, .elements = {0}});
    }
  }
  const size_t count = numbers.size();
  return !survives_noise(target, before, audit, eager, eager, numbers, true) ||
         numbers.size() < count;
}

}  // namespace skew

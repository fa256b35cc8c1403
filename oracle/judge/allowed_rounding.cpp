#include "oracle/judge/allowed_rounding.h"

#include <algorithm>
#include <cmath>

#include "oracle/judge/numeric.h"

namespace skew {
namespace {

// Both sides may be off, and one of them by more than the other.
constexpr double slack = 3;

}  // namespace

void excuse_allowed_rounding(Reference& reference, const Observation& eager,
                             const Observation& compiled, std::vector<Suspect>& suspects) {
  for (Suspect& suspect : suspects) {
    const Snapshot& expected = suspect.slot.in(eager);
    const Snapshot& actual = suspect.slot.in(compiled);
    const DType coarse = reference.coarsest_for(expected.dtype);
    if (suspect.exact || coarse == expected.dtype) {
      continue;
    }
    const double bound = slack * tolerance(coarse, largest_magnitude(expected));
    const auto is_small = [&](size_t i) {
      return distance(expected.number(i), actual.number(i)) <= bound;
    };
    std::vector<Suspect> tried{{.slot = suspect.slot, .elements = suspect.elements}};
    if (std::ranges::all_of(suspect.elements, is_small)) {
      survives_noise(reference, eager, compiled, tried, false);
    }
    if (tried.empty()) {
      suspect.elements.clear();
    }
  }
  std::erase_if(suspects, std::mem_fn(&Suspect::cleared));
}

}  // namespace skew

#include "oracle/judge/allowed_rounding.h"

#include <algorithm>
#include <cmath>

#include "oracle/judge/numeric.h"

namespace skew {
namespace {

// Both sides may be off, and one of them by more than the other.
constexpr double slack = 3;

}  // namespace

bool looks_like_rounding(Reference& reference, const Observation& eager,
                         const Observation& compiled, const Suspect& suspect) {
  const Snapshot& expected = suspect.slot.in(eager);
  const Snapshot& actual = suspect.slot.in(compiled);
  if (suspect.exact || is_integral(expected.dtype)) {
    return false;
  }
  if (suspect.is_as_accurate) {
    return true;
  }
  const DType coarse = reference.coarsest_for(expected.dtype);
  if (coarse == expected.dtype) {
    return false;
  }
  const double bound = slack * tolerance(coarse, largest_magnitude(expected));
  return std::ranges::all_of(suspect.elements, [&](size_t i) {
    return distance(expected.number(i), actual.number(i)) <= bound;
  });
}

}  // namespace skew

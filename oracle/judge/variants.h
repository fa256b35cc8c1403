// Rewrites of a case that the oracle has a target run eagerly. Each takes a case with one call and
// its audit, and keeps its inputs' and outputs' order, sizes, strides and aliasing.
#pragma once

#include <cstdint>

#include "graph/case/case.h"
#include "graph/run/audit.h"

namespace skew {

// The same numbers, computed in float64 and complex128. Random ones are drawn in their own dtype.
// Where widening would change what the program means, it is the case itself.
Case float64_variant(const Case& single, const CallAudit& audit);

enum class Noise : uint8_t {
  // Each inexact operator's operands and results move by a few units in the last place.
  jitter,
  // The reverse, which random noise almost never brings about: results that differ only in their
  // last bits become equal, and results that are nothing but rounding error become zero.
  snap,
  // Jitter that keeps the backward pass. It moves exact values too, so no tie or kink outlasts it.
  differentiable,
};

// The first two also give computed zeros and NaNs a random sign. The case's seed decides the noise;
// but if the audit's draws are shared, `trial` does, and the random operators keep their numbers.
Case noise_variant(const Case& single, const CallAudit& audit, Noise noise, uint64_t trial = 0);

}  // namespace skew

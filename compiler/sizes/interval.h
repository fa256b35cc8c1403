// Bounds on a size, from bounds on its symbols.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "compiler/sizes/size.h"

namespace skew::compiler {

// Both ends are included. The two extreme integers stand for "no bound".
struct Interval {
  static constexpr int64_t unbounded = std::numeric_limits<int64_t>::max();
  int64_t lowest = -unbounded;
  int64_t highest = unbounded;
};

// `symbols` is indexed by symbol.
Interval bounds_of(const Size& size, std::span<const Interval> symbols);

}  // namespace skew::compiler

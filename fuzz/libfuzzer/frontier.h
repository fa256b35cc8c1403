// The edges of the compiler that cases seldom take, and the shortest script for each.
//
// libFuzzer spreads its effort almost evenly over thousands of inputs. A bug that needs several
// rare conditions lies one change away from a script that meets all but one, so it pays to mutate
// whichever script takes the edge that has been taken least.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "generator/choices.h"

namespace skew {

using Script = std::vector<uint8_t>;

class Frontier {
 public:
  // `counters` has one byte for each edge. A script that must not be mutated is given as empty.
  void note(Bytes script, std::span<const uint8_t> counters);

  // Empty until a script has been noted. Asking counts as taking that edge, since a mutant may not.
  Bytes rarest();

 private:
  std::vector<uint32_t> times_taken_;
  std::vector<std::shared_ptr<const Script>> shortest_;
};

// Those of this program, as the latest case left them. None if it is not instrumented.
std::span<const uint8_t> edge_counters();

}  // namespace skew

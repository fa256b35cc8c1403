// The block sizes of one part of a kernel, as named constants.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "compiler/faults.h"
#include "compiler/passes/loop_nest.h"

namespace skew::compiler {

class Tiles {
 public:
  // `part` is its number in a combo kernel.
  Tiles(LoopNest& nest, std::optional<size_t> part, Faults faults)
      : nest_(nest), part_(part), faults_(faults) {}

  // `kind` is X for the kernel's own axes and R for a reduction's.
  Register size(char kind, size_t dim, int64_t tile);
  // How many tiles of that size cover the extent.
  Register count(Register extent, Register size);

 private:
  LoopNest& nest_;
  std::optional<size_t> part_;
  Faults faults_;
  std::map<std::tuple<char, size_t, int64_t>, Register> declared_;
};

}  // namespace skew::compiler

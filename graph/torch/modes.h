// The modes in which a node runs: autocast, the default dtype, no gradients, and forward mode.
#pragma once

#include "graph/case/node.h"

namespace skew {

// Sets them for a scope, outside which all are off.
class InModes {
 public:
  explicit InModes(const Modes& modes);
  InModes(const InModes&) = delete;
  InModes& operator=(const InModes&) = delete;
  ~InModes();

 private:
  Modes modes_;
  bool had_grad_;
};

// A view of `primal` with that tangent.
Tensor make_dual(const Tensor& primal, const Tensor& tangent);
// The primal, and a copy of the tangent, which is zero if the tensor has none.
Values split_dual(const Tensor& dual);

}  // namespace skew

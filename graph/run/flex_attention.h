// `flex_attention` as plain nodes. Its two functions run once, on tensors that broadcast over all
// scores. python/skew/printed/flex.py is the twin.
#pragma once

#include "graph/run/tape.h"

namespace skew {

class FlexAttention {
 public:
  // Takes the recorded arguments of its first line. Throws a LimitError if they do not fit.
  FlexAttention(Tape& tape, Exprs arguments);

  // The scores, and the indices of the batch, the head, the query and the key.
  const Exprs& parameters() const { return parameters_; }
  // Throws UndefinedBehaviour unless the nodes since `mark` could run inside the kernel.
  void check_function(size_t mark, const Exprs& results, DType dtype) const;
  // `masks` has one or none.
  Expr finish(Expr scores, const Exprs& masks);

 private:
  Tensor tensor_of(const Expr& recorded) const;

  Tape& tape_;
  Expr value_;
  Exprs parameters_;
};

}  // namespace skew

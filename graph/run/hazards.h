// Whether one operator call, on its real arguments, leaves what PyTorch defines.
#pragma once

#include <stdexcept>

#include "graph/ops/operator.h"

namespace skew {

// Nothing can be said of the rest of the call: not even whether it raises.
class UndefinedBehaviour : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws UndefinedBehaviour. It comes before the call, which might trap.
void refuse_undefined_call(const Operator& op, const Values& arguments);

// Whether a result's values are unspecified. Its dtype and sizes still count.
bool has_unspecified_values(const Operator& op, const Values& arguments, const Tensor& result,
                            size_t position);

}  // namespace skew

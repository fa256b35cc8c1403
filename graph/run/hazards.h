// Whether one operator call, on its real arguments, leaves what PyTorch defines, or meets one of
// the bugs in graph/run/eager_bugs.h.
#pragma once

#include <stdexcept>
#include <string_view>

#include "graph/ops/operator.h"

namespace skew {

// Nothing can be said of the rest of the call: not even whether it raises.
class UndefinedBehaviour : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws UndefinedBehaviour. It comes before the call, which might trap.
void refuse_undefined_call(const Operator& op, const Values& arguments);

// Whether a result's values are unspecified, randomness apart. Its dtype and sizes still count.
bool has_unspecified_values(const Operator& op, const Values& arguments, const Tensor& result,
                            size_t position);

// These and the function's result complete "it depends on".
inline constexpr std::string_view unwritten_memory = "memory that nothing has written";
inline constexpr std::string_view random_numbers =
    "random numbers, which the two sides may draw differently";
inline constexpr std::string_view foreign_bits =
    "a NaN's payload or rounded bits, read as another dtype";
std::string_view what_is_unspecified(const Operator& op);

}  // namespace skew

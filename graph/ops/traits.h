// What schemas do not say about an operator. An operator that is not listed gets cautious defaults.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skew {

// When two correct implementations may give floating results that differ on equal operands.
enum class Rounding : uint8_t {
  never,         // It moves, selects or compares.
  on_wide_data,  // It adds and multiplies, which is exact while every term fits the significand.
  always,
};

// How an operator can leave what PyTorch defines; graph/run/hazards.h finds out whether it did.
enum class Hazard : uint8_t {
  none,

  uninitialised,
  reads_storage,  // Beyond the elements of its argument.
  casts,          // A float may not fit the integer type.
  divides,        // An integer, by zero.
  shifts,         // By a negative count, or by the whole width.
  picks_extreme,  // The index of a maximum or minimum, which may be tied.
  orders,         // Ties may come in any order.
  unit_stride,  // Fused attention writes rows as if unstrided, whatever strides it gave its result.
  running_mean,  // Welford's mean of [1, inf] is inf, and of [inf, 1] NaN.
  scatters,      // Two elements may be written to one place.
  reinterprets,  // It shows the bits of a float: its last one, a NaN's payload, a zero's sign.
  searches,      // In a sequence that may not be sorted.
  factorises,    // A matrix, which may be singular or lack the symmetry that is taken for granted.
  trusts_index,  // Its eager kernel checks no bounds.
  multiplies,    // Matrices, whose rows eager may mix.
};

// The public ways to write it in Python. With none, it is printed as torch.ops.aten.<name>.
struct PythonNames {
  std::string function;  // "torch.fft.fft"
  bool method = false;   // x.<name>(...)
  std::string symbol;    // "+"
};

struct Traits {
  Rounding rounding = Rounding::always;
  Hazard hazard = Hazard::none;
  bool discontinuous = false;   // A rounding error in an operand may make its result jump.
  bool random = false;          // From the dispatcher's tags. Some arguments switch it off.
  bool accumulates = false;     // It adds up many terms, in an order of its choice.
  bool cancels = false;         // It subtracts inside, so a result near zero has an absolute error.
  bool linear = false;          // Its derivative does not depend on any operand's values.
  bool interpolates = false;    // It reads its first argument at positions that it has rounded.
  bool data_dependent = false;  // Values decide a result's size, or become a Python number.
  bool hidden_mutation = false;  // It writes to arguments that its schema does not mark.
  bool writes_metadata =
      false;                   // What it writes is its argument's sizes and strides, as `t_` does.
  bool ignores_first = false;  // The values of its first argument do not matter, as in `copy_`.
  bool takes_numbers = false;  // Python lets a number stand for its Tensor arguments.
  bool optional_results = false;  // Its later results exist only on request, and need no names.
  PythonNames python;
};

// An in-place operator has the traits of its out-of-place twin.
Traits traits_of(std::string_view name);

// The operators that the table lists.
std::vector<std::string_view> names_with_traits();

}  // namespace skew

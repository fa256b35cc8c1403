// The two ways in which skew's own work stops: bad input, and a program that raises.
#pragma once

#include <stdexcept>

namespace skew {

// The user's file or flag is wrong. The message names the cause; the exit code is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The tensor program raised, as it would have in Python. This is behaviour to compare, not a
// failure.
class ProgramError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace skew

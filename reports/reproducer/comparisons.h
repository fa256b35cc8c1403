// The statements of a Python script that run a case on both sides and compare. They call the
// functions of python/skew/printed/reproducer.py, with bounds from the oracle.
#pragma once

#include <string>
#include <vector>

#include "oracle/oracle.h"

namespace skew {

// What is known of a case that is not failing just now.
struct Coverage {
  bool only_predictions = false;
  Randomness::Source draws = Randomness::Source::own;
  // Errors, aliasing, layouts or `requires_grad` count too if one of these is about them.
  std::vector<Verdict> failures;
};

// For a finding they look at that difference alone, and otherwise at every value of every call.
std::string python_comparisons(const Case& test, const Outcome& outcome, const Coverage& coverage);

std::string indented(std::string_view text, size_t levels);

}  // namespace skew

// The statements of a Python script that run a case on both sides and compare, with bounds from the
// oracle. They follow those that define `compiled`.
#pragma once

#include <string>
#include <vector>

#include "oracle/oracle.h"

namespace skew {

struct Coverage {
  bool only_predictions = false;
  Randomness::Source draws = Randomness::Source::own;
  // For a case that is not failing just now: how it has. Without any, values are compared.
  std::vector<Verdict> failures;
  bool is_thorough = false;  // Values are compared whatever has failed.
  bool is_careful = false;   // It prefers what is sure to do as the worker does to what is short.
  bool returns_list = true;
};

struct Statement {
  std::string text;
  bool is_check = false;  // If it raises, the sides disagree. Otherwise the script cannot tell.
};

// For a finding they look at that difference alone, and otherwise at every call.
std::vector<Statement> python_comparisons(const Case& test, const Outcome& outcome,
                                          const Coverage& coverage);

}  // namespace skew

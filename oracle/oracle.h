// Decides whether a target's compiled behaviour departs from its eager one. docs/oracle.md has the
// rules.
#pragma once

#include <string>

#include "graph/case/verdict.h"
#include "oracle/observation.h"
#include "oracle/target.h"

namespace skew {

struct Outcome {
  Verdict verdict = Verdict::pass;
  size_t call = 0;
  std::string stage;
  std::string frame;
  std::string cause;   // An error's message, or why the verdict is `inconclusive` or `refused`.
  std::string detail;  // For people: what differs, eager beside compiled.
  // The case reads an intermediate's storage beyond the tensor that as_strided was given.
  bool reads_outside_argument = false;
};

// The first finding among the calls; else `inconclusive` or `refused` if any call is; else `pass`.
Outcome judge(Target& target, const Case& test, const Observations& eager,
              const Observations& compiled);

// Runs both sides, and judges.
Outcome check(Target& target, const Case& test);

}  // namespace skew

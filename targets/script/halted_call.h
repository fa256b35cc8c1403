// The verdict on the call at which a script has halted.
#pragma once

#include "oracle/oracle.h"
#include "targets/script/script_run.h"

namespace skew {

struct JudgedCall {
  Outcome outcome;
  PythonError eager_error;   // Empty if the call returns eagerly.
  size_t graphs = 0;         // That Dynamo compiled for it.
  bool identical = false;    // The two sides are, bit for bit.
  bool in_backward = false;  // The outcome may be that of the backward pass.
  bool drew_apart = false;   // They differ, and drew different random numbers.
};

// Runs both sides. `stage` is blamed for silent differences.
JudgedCall judge_halted_call(ScriptRun& run, const ScriptCall& call, const std::string& stage);

}  // namespace skew

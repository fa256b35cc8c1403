// The oracle judges cases, and a script's call is none. So the call gets an outline: a tiny case
// with the same inputs and outputs, each as exact, rounded or unspecified as the real one. When the
// oracle asks for its float64 or noisy variant, the worker runs that variant of the real call.
#pragma once

#include "oracle/oracle.h"
#include "targets/script/script_run.h"

namespace skew {

struct JudgedCall {
  Outcome outcome;
  std::string eager_error;  // "Type: message", if the call raises eagerly.
  size_t graphs = 0;        // That Dynamo compiled for it.
};

// Runs both sides of the call at which `run` has halted. `stage` is blamed for silent differences.
JudgedCall judge_script_call(ScriptRun& run, const ScriptCall& call, const std::string& stage);

}  // namespace skew

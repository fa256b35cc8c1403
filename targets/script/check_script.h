// The verdict on a script: every call that it makes of a compiled function, eager against compiled.
#pragma once

#include "oracle/oracle.h"
#include "targets/script/script_run.h"
#include "targets/torch/torch_target.h"

namespace skew {

// A script that is sound, but never calls a compiled function.
class NothingCompiled : public InputError {
 public:
  using InputError::InputError;
};

struct ScriptVerdict {
  Outcome outcome;        // Its `call` counts the calls of `deciding`'s function.
  ScriptCall deciding;    // The call that failed; else the last of the first function.
  bool backward = false;  // Whether the script differentiates what a compiled function returns.
  bool gpu = false;       // Whether it was given one.
  std::vector<std::string> remarks;  // On what was not checked.
};

// Runs it in `host`'s worker, within `host`'s time limit. A script that needs a GPU gets one, or is
// `skipped` if there is none. One that fails before its first call, or lacks a package, is an
// InputError.
ScriptVerdict check_script(const TorchTarget& host, const Script& script, RunSettings settings);

// Throws the InputError, or gives the reason for skipping, if the way it ended is one of those.
std::optional<std::string> explain_ending(const Script& script, const ScriptEnding& ending,
                                          bool made_calls, bool had_gpu);

}  // namespace skew

// The verdict on a script: every call that it makes of a compiled function, eager against compiled.
#pragma once

#include "oracle/oracle.h"
#include "targets/script/ending.h"
#include "targets/script/script_run.h"
#include "targets/torch/torch_target.h"

namespace skew {

struct ScriptVerdict {
  Outcome outcome;       // Its `call` counts the calls of `deciding`'s function.
  ScriptCall deciding;   // The call that failed; else the last of the first function.
  RunSettings settings;  // With all that the script turned out to need.
};

// Runs it in `host`'s worker, within `host`'s time limit. A script that needs a GPU gets one, or is
// `skipped` if there is none. One that fails before its first call, or lacks a package, is an
// InputError.
ScriptVerdict check_script(const TorchTarget& host, const UserScript& script, RunSettings settings);

}  // namespace skew

// A script's own check is evidence. Where all its calls agree and it still fails, it either fails
// without compiling too, or rounding explains it, or the compiler is at fault.
#pragma once

#include "oracle/oracle.h"
#include "targets/script/script_run.h"

namespace skew {

// How the checked run went, though none of its calls failed.
struct CheckedRun {
  RunSettings settings;
  ScriptEnding ending;
  bool identical = true;  // The two sides of each call were, bit for bit.
};

// A finding, or else a `pass` with notes and with what the script's failure leaves unchecked.
Outcome weigh_own_check(Worker& worker, const UserScript& script, const CheckedRun& checked);

}  // namespace skew

// Runs a compiled program.
#pragma once

#include <optional>

#include "compiler/pipeline.h"

namespace skew::compiler {

// Adds the program's results to `values`, and returns nothing. Or leaves through a side exit with
// what it has learnt, and `values` untouched: no argument is written before the last side exit, so
// the call can start over.
std::optional<Lessons> execute(const Executable& executable, Ints symbols, Scope& values);

}  // namespace skew::compiler

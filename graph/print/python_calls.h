// How a printed script makes one call: with which steps before it, and in which modes.
#pragma once

#include <cstdint>
#include <string>

#include "graph/case/case.h"

namespace skew {

enum class Callee : uint8_t { eager, compiled };

// An expression for what to call, around `function`. On the compiled side it may use `target`, the
// compiler's name.
std::string python_callee(const Case& test, size_t call, Callee callee, std::string function);

// The calls that a new process begins with. A process that has used a GPU cannot be forked, so
// there a restart is only a reset.
Ints restarts_of(const Case& test);

// Whether its calls reset Dynamo, or compile more than the program, which others in the process
// would feel.
bool needs_own_compiler(const Case& test);

}  // namespace skew

// Whether compiled code serves a call.
#pragma once

#include <optional>

#include "compiler/ir/program.h"
#include "graph/case/evaluate.h"

namespace skew::compiler {

// The values of the program's symbols, if its arguments and guards admit these values. The symbols
// that later steps bind are left at zero.
std::optional<Ints> admit(const Program& program, const Scope& values);

}  // namespace skew::compiler

// The repro.cpp of a finding on the built-in compiler.
#pragma once

#include <string>
#include <vector>

#include "compiler/settings.h"
#include "graph/case/case.h"

namespace skew {

// Its first lines give the command that builds it against this build of skew, and runs it.
std::string cpp_reproducer(const Case& test, compiler::Backend backend,
                           const std::vector<std::string>& faults);

// What builds it: against the installation that this program is part of, or else its checkout.
// It is empty where skew has come without its libraries, as in a wheel.
std::vector<std::string> cpp_build_command();

}  // namespace skew

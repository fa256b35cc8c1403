// The whole way from a graph to code that runs.
#pragma once

#include <memory>

#include "compiler/backends/backend.h"
#include "compiler/ir/program.h"
#include "compiler/lowering/lower.h"

namespace skew::compiler {

struct Executable {
  Program program;
  std::vector<std::unique_ptr<Code>> code;  // By piece.
  bool uses_gpu = false;
  bool poisons_memory = false;
};

// In their order, as `most_passes` counts them.
std::vector<std::string_view> optional_passes();

// A bug in any pass is thrown as a CompileError that names it.
Executable compile(const Request& request, const Settings& settings);

}  // namespace skew::compiler

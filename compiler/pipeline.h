// The whole way from a piece of a graph to code that runs.
#pragma once

#include <memory>

#include "compiler/backends/backend.h"
#include "compiler/ir/program.h"
#include "compiler/lowering/lower.h"

namespace skew::compiler {

struct Piece {
  Program program;
  std::unique_ptr<Code> code;
};

// A bug in any pass is thrown as a CompileError that names it.
Piece compile(const PieceRequest& request, const Settings& settings);

}  // namespace skew::compiler

// Runs a compiled piece.
#pragma once

#include <optional>

#include "compiler/pipeline.h"

namespace skew::compiler {

// Adds the piece's results to `values`, and returns nothing. Or leaves through a side exit with
// what it has learnt, and `values` untouched: a piece writes only to buffers of its own, so it can
// start over.
std::optional<Lessons> execute(const Piece& piece, Ints symbols, Scope& values);

}  // namespace skew::compiler

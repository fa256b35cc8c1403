// The passes that follow lowering. compiler/pipeline.cpp orders them.
//
// None of them asks the program's SizeContext about values. It holds what is known at the end of
// the piece, and an earlier step runs before the assertions that make that true.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/settings.h"

namespace skew::compiler {

// Removes the kernels and operations whose values nobody uses. Whatever can raise stays.
void remove_dead_code(Program& program, const Settings& settings);

// Computes a buffer inside the kernels that read it, where that repeats little work: chains of
// elementwise operators become one loop, through any views, and a reduction moves into its
// consumer's outer loops.
void fuse(Program& program, const Settings& settings);

// Makes one loop of two neighbours that every index treats as one.
void merge_loops(Program& program, const Settings& settings);

// Turns each formula into loops, with every operation in the outermost loop that can hold it.
void build_loops(Program& program, const Settings& settings);

// Frees each buffer after its last use, or hands its memory to a later one of the same size.
void plan_memory(Program& program, const Settings& settings);

}  // namespace skew::compiler

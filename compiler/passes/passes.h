// The passes that follow lowering. compiler/pipeline.cpp orders them.
//
// None of them asks the program's SizeContext a question. It holds what is known at the end of the
// program, and an earlier step runs before the assertions that make that true.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/settings.h"

namespace skew::compiler {

// Removes the kernels and operations whose values nobody uses. Whatever can raise stays.
void remove_dead_code(Program& program, const Settings& settings);

// Moves each deferred check up to where its last symbol is bound, in whatever piece that is. A call
// that is going to fail or start over then does so early, and kernels become neighbours.
void place_checks(Program& program, const Settings& settings);

// Works out what each piece takes and gives. A piece reports the layout in which it really has a
// tensor, and the later ones are adapted to that.
void hand_over(Program& program, const Settings& settings);

// Makes one kernel of two that compute the same buffer.
void eliminate_repeats(Program& program, const Settings& settings);

// Computes a buffer inside the kernels that read it, where that repeats little work: chains of
// elementwise operators become one loop, through any views, and a reduction moves into its
// consumer's outer loops.
void fuse(Program& program, const Settings& settings);

// Folds constants, and applies the identities that hold for every value, NaN included.
void simplify(Program& program, const Settings& settings);

// Lets the readers of a plain copy read the original.
void forward_copies(Program& program, const Settings& settings);

// Undoes functionalization where it is safe: a write goes to the old version of its storage if
// nothing needs that any more.
void reinplace(Program& program, const Settings& settings);

// Makes one loop of two neighbours that every index treats as one.
void merge_loops(Program& program, const Settings& settings);

// Chooses the loops that are walked in blocks: both of a transposition and, on request, the
// innermost one and every dimension of a reduction.
void tile_loops(Program& program, const Settings& settings);

// Tries each kernel with several block sizes, on inputs made from size hints, and keeps the best.
void autotune(Program& program, const Settings& settings);

// Makes a Launch of each Compute or, for combo kernels, of neighbours that are independent.
void form_launches(Program& program, const Settings& settings);

// Turns each launch's formulas into loops.
void build_loops(Program& program, const Settings& settings);

// Frees each buffer after its last use, or hands its memory to a later one of the same size.
void plan_memory(Program& program, const Settings& settings);

// Throws if a piece uses a symbol or a buffer that it neither makes nor is handed.
void link_pieces(Program& program, const Settings& settings);

}  // namespace skew::compiler

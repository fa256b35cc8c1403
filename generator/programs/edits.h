// What makes a program of a row of operators. Each adds a few things of its kind, as far as the
// case then still works.
#pragma once

#include "generator/programs/draft.h"

namespace skew {

// Branches and loops, and with Python's language also exceptions and inner functions.
void add_control(Draft& draft, Language language);
// Variables in homes, which change between calls or are assigned to, and the calls' modes.
void add_state(Draft& draft);
// Dropout, autograd's and autocast's regions, hooks, and an optimizer.
void add_training(Draft& draft);
// Calls that are near twins of the first, each after the compiler has forgotten it; and an export.
void add_caches(Draft& draft);
// Flexible attention, training under autocast, calls that repeat, and results that are kept.
void add_gpu_use(Draft& draft, const GeneratorOptions& options);

// The parts that several of them share. These are edits for `Draft::attempt`.

// The span becomes the one region of a construct.
bool enclose(Draft& draft, const Span& span, std::string_view construct, Exprs arguments = {});
// A span runs only while the flag holds, or as often again as the count says.
bool branch_on(Draft& draft, const Expr& flag);
bool loop_over(Draft& draft, const Expr& count);
// The number takes part in the arithmetic, at that place.
bool compute_with(Draft& draft, const Expr& number, size_t place);
// The call gets another mode than it had, and the graph shows that.
bool change_mode(Draft& draft, size_t call);
// The calls that have a backward pass train.
bool add_rounds(Draft& draft);
// The attention at that position gets functions for its scores and its mask.
bool make_flexible(Draft& draft, size_t position);

}  // namespace skew

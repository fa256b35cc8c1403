// What PyTorch asks of a program that uses its higher-order operators, autograd's regions, export
// or an optimizer. Past these, compiled code need not do as plain Python does. Each function throws
// UndefinedBehaviour.
#pragma once

#include <span>

#include "graph/run/tape.h"

namespace skew {

// Of the nodes between a construct's first and last line.
void check_contents(Construct construct, std::span<const Node> nodes);

// Of a region that has just run since `mark`, and given these recorded tensors.
void check_region(Construct construct, const Tape& tape, size_t mark, const Exprs& results,
                  bool grad);

// Two branches' results must be alike, and so must what a loop carries before and after a turn. A
// turn that is taken `may_add_grad`.
void check_alike(const Values& before, const Values& after, bool may_add_grad);

void check_condition(const Value& condition);

void check_assigned(const Case& test, const Tape& tape, const Expr& value);

// Of what is done around the call, which the tape holds whole.
void check_surroundings(const Case& test, const Call& call, const Tape& tape, const Exprs& outputs);

}  // namespace skew

// From a row of operators to a program with state, control flow, training or steps between calls.
#pragma once

#include "generator/builder.h"

namespace skew {

// As far as the builder has those features.
void make_program(const Builder& builder, Case& test);

// A program of a corpus, with other data, a further node, and perhaps more of the same kinds.
Case vary_program(Case donor, Choices& choices, const GeneratorOptions& options);

}  // namespace skew

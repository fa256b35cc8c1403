// Hunting near a known bug: an existing case's graph, added to a new one with small changes.
#pragma once

#include "generator/steps.h"

namespace skew {

// A size or a dtype may change throughout. An input may be redrawn, or be a tensor that the graph
// already has; a node may be left out, or get another operator, other numbers, or a further step
// after it. What then no longer runs is dropped, with all that needs it.
void graft(Builder& builder, Stepper& stepper, const Case& donor);

}  // namespace skew

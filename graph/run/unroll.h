// The meaning of regions, homes and modes: one call of a case as the row of plain nodes that it
// runs. The audit and the oracle's variants work on that row, and so need know nothing of them.
#pragma once

#include <optional>
#include <string>

#include "graph/case/case.h"

namespace skew {

// The call's outputs, and then the last values of the variables that the graph assigns to. Throws a
// ProgramError where the program raises.
Values run_call(const Case& test, const Call& call, Scope inputs);

struct Unrolled {
  // It has the one call and the same inputs, and gives the same results. Each decision has become
  // a check, so a run that would have gone another way raises. A name outside all regions is kept.
  // If the call raises, the nodes end with that one, and there are no outputs.
  Case test;
  // What the call does that is undefined, or that PyTorch does not allow in such a region.
  std::optional<std::string> objection;
};

Unrolled unrolled(const Case& test, const Call& call);

}  // namespace skew

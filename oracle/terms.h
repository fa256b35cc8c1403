// Holds a target to its contract and to no more: which cases are within it, and which differences
// it allows.
#pragma once

#include <optional>
#include <string>

#include "graph/run/audit.h"
#include "oracle/contract.h"
#include "oracle/observation.h"

namespace skew {

// What the node, which the audit has run, needs that the contract does not give.
std::optional<std::string> need_beyond(const Contract& contract, const Node& node,
                                       const Audit& audit);
// The same for a whole case. A call that raises is left to `as_promised`.
std::optional<std::string> need_beyond(const Contract& contract, const Case& test);

// The compiled side, with eager's in the place of all that is not promised.
Observation as_promised(const Contract& contract, const Observation& eager, Observation compiled);

}  // namespace skew

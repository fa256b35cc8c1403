// Compares everything about two observations but their values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/observation.h"
#include "oracle/oracle.h"

namespace skew {

// The gravest difference in errors, sizes, dtypes, facts, gradients, aliasing or strides.
std::optional<Outcome> compare_structure(const SlotNames& names, const Observation& eager,
                                         const Observation& compiled);

// Those whose bits differ, outputs first. The sizes and dtypes must agree.
std::vector<Slot> differing_slots(const Observation& eager, const Observation& compiled);

}  // namespace skew

// Observations as messages between processes. python/skew/observe.py writes the same form.
#pragma once

#include "base/process/channel.h"
#include "oracle/observation.h"

namespace skew {

// Throws a ProgramError for a dtype that skew does not know.
Snapshot read_snapshot(const Json& json, ByteSpan attached);
// Its inputs, outputs and gradients.
Observation read_tensors(const Json& json, ByteSpan attached);

// Predictions and facts are left out.
void send_observations(const Channel& channel, const Observations& calls);
Observations read_observations(const Json& message, ByteSpan attached);

}  // namespace skew

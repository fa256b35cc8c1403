// Judges the compiled calls of a Python process that has started skew, and goes on with its own
// work between them. python/skew/live/ is the other half.
#pragma once

#include "base/process/channel.h"

namespace skew {

// Until the other end is closed.
void judge_live_calls(Channel& caller);

}  // namespace skew

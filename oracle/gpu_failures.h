// How a call fails on a GPU. A device-side assertion or an illegal access costs the process its
// context, and with it every later call.
#pragma once

#include <functional>
#include <optional>

#include "graph/torch/gpu_loss.h"
#include "oracle/observation.h"

namespace skew {

// `loss` is the error that lost the context, if one did. It takes the place of whatever else the
// call seemed to do: an assertion is the program's own error, and anything else a crash.
void account_for_gpu(Observation& observation, const std::optional<GpuLoss>& loss);

bool has_lost_context(const Observation& observation);

// Observes all the calls with `run`. After one that loses the context, it calls `replace_process`,
// and goes on with a case that holds only the later calls.
Observations observe_past_losses(const Case& test,
                                 const std::function<Observations(const Case&)>& run,
                                 const std::function<void()>& replace_process);

}  // namespace skew

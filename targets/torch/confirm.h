// Running a reproducer as a maintainer would: in a fresh process, with empty caches and no pooling.
#pragma once

#include <string>

#include "targets/torch/torch_target.h"

namespace skew {

// Inductor's probes of the processor take three quarters of a fresh run, and `scalar` needs none.
enum class CpuCode : uint8_t { as_probed, scalar };

struct FreshStart {
  CpuCode code = CpuCode::as_probed;
  bool compiles = true;  // Otherwise it is the control.
  std::string argument;
};

// Uses the settings' Python, scratch folder and, with room for starting up, time limit.
FreshRun run_reproducer(const TorchSettings& settings, const std::string& script,
                        const FreshStart& start = {});

}  // namespace skew

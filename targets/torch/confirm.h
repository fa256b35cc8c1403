// Running a reproducer as a maintainer would: in a fresh process, with empty caches and no pooling.
#pragma once

#include <string>

#include "targets/torch/torch_target.h"

namespace skew {

struct ScriptResult {
  int exit_code = 0;   // -1 if the script was killed or ran out of time.
  std::string output;  // The end of it.
};

// Inductor's probes of the processor take three quarters of a fresh run, and `scalar` needs none.
enum class CpuCode : uint8_t { as_probed, scalar };

// Uses the settings' Python, scratch folder and, with room for starting up, time limit. An empty
// `backend` leaves the script its own.
ScriptResult run_reproducer(const TorchSettings& settings, const std::string& script,
                            const std::string& backend = "", CpuCode code = CpuCode::as_probed);

}  // namespace skew

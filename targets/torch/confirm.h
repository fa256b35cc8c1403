// Running a reproducer as a maintainer would: in a fresh process, with empty caches and no pooling.
#pragma once

#include <string>

#include "base/process/scratch_folder.h"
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

// Runs one reproducer after another in scalar code, each in a fork of a Python that has done
// nothing but import Inductor. That is most of a fresh run. The script must not set what imports
// read.
class Preloader {
 public:
  Preloader(const std::string& python, const std::filesystem::path& scratch);

  // Not after a time-out, nor in a fork of the process that made it.
  bool is_usable() const { return is_alive_ && process_.is_mine(); }
  FreshRun run(const std::string& script, bool compiles, double timeout_seconds);

 private:
  ScratchFolder folder_;
  Child process_;
  bool is_alive_ = true;
};

}  // namespace skew

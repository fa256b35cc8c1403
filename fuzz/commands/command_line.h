// The command line: its flags and help, and the exit code for each way of failing. A program that
// passes its own targets gets all of skew's commands for them.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "oracle/target.h"

namespace skew {

struct OwnTarget {
  std::string name;
  // Called in each child process that uses the target, so a crash or a hang there is a finding.
  std::function<std::unique_ptr<Target>()> make;
};

// Returns the exit code. The first of `own` becomes the default target.
int run_command_line(int argc, char** argv, const std::vector<OwnTarget>& own = {});

}  // namespace skew

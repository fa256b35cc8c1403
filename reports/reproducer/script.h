// The reproducer of a finding that is a script, and no case.
#pragma once

#include <string>

#include "oracle/oracle.h"

namespace skew {

struct ScriptReproduction {
  std::string source;
  std::string target;
  std::string torch_version;
  bool has_own_check = false;  // Else it is run twice, and what the oracle found is compared.
  bool ahead_of_time = false;  // It exports, where others call torch.compile.
  bool needs_vectors = false;
};

std::string script_reproducer(const Outcome& outcome, const ScriptReproduction& reproduction);

}  // namespace skew

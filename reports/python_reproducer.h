// The repro.py of a finding on a PyTorch target: a script that needs only `torch`.
#pragma once

#include <string>

#include "graph/case/case.h"
#include "oracle/oracle.h"

namespace skew {

struct PythonReproducerSettings {
  std::string target = "inductor";
  std::string torch_version;  // Where it was seen; optional.
  bool mend_sleef = false;    // For a finding that needs vectorised code.
  int hang_seconds = 120;
  std::string compiler_folder;  // Where Inductor's g++ is, on a machine that has none on PATH.
};

// The script holds just the comparison that failed; for an outcome that is no finding, all of them.
// It exits 1 while the disagreement shows, 0 once it is gone and 2 if it cannot tell. Its optional
// argument names another backend.
std::string python_reproducer(const Case& test, const Outcome& outcome,
                              const PythonReproducerSettings& settings);

}  // namespace skew

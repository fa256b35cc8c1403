// A case as a Python script that needs only `torch`: a finding's repro.py, or a test for a suite.
#pragma once

#include <string>
#include <string_view>

#include "graph/print/python_library.h"
#include "reports/reproducer/comparisons.h"

namespace skew {

struct PythonReproduction {
  // Its statements define `compiled`.
  PythonScript script;
  std::string target;
  std::string torch_version;  // Where it was seen; optional.
  int hang_seconds = 120;
  Coverage coverage;
};

// It exits 1 while the disagreement shows, 0 once it is gone and 2 if it cannot tell. Its optional
// argument names another backend, and with TORCHDYNAMO_DISABLE=1 it compiles nothing.
std::string python_reproducer(const Case& test, const Outcome& outcome,
                              const PythonReproduction& reproduction);

// A unittest class with one method, which holds all that it needs but its imports.
std::string python_test(const Case& test, std::string_view name,
                        const PythonReproduction& reproduction);

}  // namespace skew

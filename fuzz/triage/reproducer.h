// The reproducer that suits a target: repro.cpp for the built-in compiler, and repro.py for
// PyTorch's.
#pragma once

#include <string>

#include "oracle/oracle.h"
#include "targets/selection.h"

namespace skew {

struct Reproducer {
  std::string file_name;
  std::string text;
};

Reproducer reproducer_for(const Selection& selection, const Case& test, const Outcome& outcome,
                          const TargetFacts& facts = {}, bool mend_sleef = false);

}  // namespace skew

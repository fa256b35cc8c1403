// What is under test, as the commands see it.
#pragma once

#include <string>
#include <vector>

#include "targets/selection.h"

namespace skew {

struct Subject {
  Selection selection;
  // Other versions of PyTorch. Where a failing case passes, so must what it is reduced to.
  std::vector<std::string> control_pythons;
};

}  // namespace skew

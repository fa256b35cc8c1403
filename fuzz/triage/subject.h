// What is under test, as the commands see it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "targets/selection.h"

namespace skew {

struct Subject {
  Selection selection;
  // Other versions of PyTorch. Where a failing case passes, so must what it is reduced to.
  std::vector<std::string> control_pythons;
  std::optional<Selection> baseline;  // What fails there too is not reported.
  std::string baseline_name;          // As it was given.
};

// Whether a failure is the baseline's too: that has one which is no less grave.
inline bool is_shared(Verdict here, Verdict there) {
  return is_finding(there) && Contract().severity_of(there) >= Contract().severity_of(here);
}

}  // namespace skew

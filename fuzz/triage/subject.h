// What is under test, as the commands see it.
#pragma once

#include <functional>
#include <memory>

#include "targets/selection.h"

namespace skew {

struct Subject {
  Selection selection;
  // It is called in the child process that will use the target.
  std::function<std::unique_ptr<Target>(const Selection&)> make = make_target;
  // Other versions of PyTorch. Where a failing case passes, so must what it is reduced to.
  std::vector<std::string> control_pythons;

  Subject with(Selection other) const { return {std::move(other), make, control_pythons}; }
};

}  // namespace skew

// What a case's `device` means. Its inputs live there, and so does whatever a constructor makes
// without naming a device of its own.
#pragma once

#include <optional>

#include "graph/case/case.h"

namespace skew {

inline bool is_on_gpu(const Case& test) {
  return test.device == "cuda";
}

// If the operator is a constructor: one that has no tensor to take its device from.
std::optional<size_t> device_parameter_of(const Operator& op);

// The same case with a GPU spelt out in each constructor, for printing.
Case with_explicit_devices(Case test);

}  // namespace skew

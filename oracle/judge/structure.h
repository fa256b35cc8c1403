// Compares everything about two observations but their values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracle/observation.h"
#include "oracle/oracle.h"

namespace skew {

// Names an output, or an input's storage after the call, in any observation of one case.
struct Slot {
  bool is_input = false;
  size_t index = 0;

  const Snapshot& in(const Observation& observation) const {
    return (is_input ? observation.inputs : observation.outputs).at(index);
  }
  const std::string& name_in(const Case& test) const {
    return is_input ? test.inputs[index].name : test.graph.outputs[index];
  }
  // "output y"
  std::string title_in(const Case& test) const;
};

// The gravest difference in errors, sizes, dtypes, gradients, aliasing or strides.
std::optional<Outcome> compare_structure(const Case& test, const Observation& eager,
                                         const Observation& compiled);

// The name of the result, if the outcome is about a wrong prediction for one.
std::optional<std::string> mispredicted_result(const Outcome& outcome);

// Those whose bits differ, outputs first. The sizes and dtypes must agree.
std::vector<Slot> differing_slots(const Observation& eager, const Observation& compiled);

}  // namespace skew

// How far the results of one eager call can be trusted.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/run/audit.h"
#include "oracle/oracle.h"

namespace skew {

// The defaults are for a call of which nothing is known.
struct Trust {
  struct Part {
    bool exact = false;
    std::string_view open_cause;      // What makes its values unspecified, if anything does.
    std::optional<DType> legible_as;  // An input's storage is compared in this dtype.
  };
  // The call as a case of plain nodes, with its audit.
  struct Audited {
    Case single;
    CallAudit audit;
  };

  std::vector<Part> outputs;
  std::vector<Part> inputs;
  std::vector<Part> gradients;
  Part otherwise;       // For whatever else may follow from any of the call's values.
  bool jumps = true;    // A rounded value may meet an operator that is not continuous.
  bool counts = false;  // A rounded value may decide a size.
  std::shared_ptr<const Audited> audited;

  const Part& in(const Slot& slot) const;
};

// For a case with one call.
Trust trust_in(Case single, Draws draws);

}  // namespace skew

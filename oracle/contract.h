// What a target promises beside eager's values, and what it cannot take.
#pragma once

#include <cstdint>
#include <limits>

#include "graph/case/language.h"

namespace skew {

enum class Severity : uint8_t { low, medium, high };
inline constexpr auto severity_names = names_of<Severity>("severity", "low", "medium", "high");

// The defaults are PyTorch's own promises.
struct Contract {
  // How grave it is to depart from eager in each.
  Severity errors = Severity::medium;
  Severity aliasing = Severity::medium;
  Severity strides = Severity::low;
  bool only_predicts = false;  // It computes no values of its own.

  Language language = Language::flat;
  bool takes_gradients = false;
  bool takes_globals = true;
  bool needs_pieces = false;
  size_t most_calls = std::numeric_limits<size_t>::max();

  Severity severity_of(Verdict kind) const;
  // A generated case, as the target can take it.
  Case fitted(Case test) const;
};

}  // namespace skew

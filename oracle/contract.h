// What a target promises beside eager's values, sizes and dtypes, and what it cannot take.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "graph/case/language.h"

namespace skew {

enum class Severity : uint8_t { low, medium, high };
inline constexpr auto severity_names = names_of<Severity>("severity", "low", "medium", "high");

// In what else it does as eager does.
struct Promises {
  bool strides = true;
  bool aliasing = true;
  bool mutation = true;  // Of inputs.
  bool gradients = true;
  bool errors = true;

  static Promises none() { return {false, false, false, false, false}; }
  bool operator==(const Promises&) const = default;
};

// The tensors that it takes, as inputs and on the way.
struct Domain {
  std::vector<DType> dtypes;  // Empty for all.
  size_t most_rank = std::numeric_limits<size_t>::max();
  int integer_bits = 64;  // That every integer must fit, whatever its dtype.
  bool empty = true;
  bool zero_dim = true;
  bool dynamic = true;         // Otherwise it compiles anew for other sizes.
  bool data_dependent = true;  // Sizes and numbers.
  bool nan = true;
  bool number_outputs = true;

  bool operator==(const Domain&) const = default;
};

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

  Promises promises;
  Domain domain;
  std::optional<DType> precision;  // To whose significand it may round any float.
  // Nobody has stated it. Campaigns keep within it, but what a given case does beyond it is still
  // compared: all but strides and aliasing.
  bool is_assumed = false;
  bool lacks_operators = false;  // So campaigns find out which.

  bool is_narrow() const { return promises != Promises() || domain != Domain(); }
  Severity severity_of(Verdict kind) const;
  // A generated case, as the target can take it.
  Case fitted(Case test) const;
};

}  // namespace skew

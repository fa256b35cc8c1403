// From the description of a call's inputs to tensors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"
#include "graph/case/case.h"
#include "graph/run/data.h"

namespace skew {

inline constexpr int64_t most_input_bytes = int64_t{1} << 30U;
inline constexpr size_t highest_rank = 16;

// The description of one input contradicts itself or passes a limit.
class BadInput : public InputError {
 public:
  BadInput(size_t input, const std::string& message) : InputError(message), input_(input) {}
  size_t input() const { return input_; }

 private:
  size_t input_;
};

// One input in one call, all numbers known.
struct Placement {
  const TensorSpec* spec = nullptr;  // Into the case.
  Ints size;
  Ints stride;
  int64_t offset = 0;
  size_t owner = 0;  // The input whose storage this one views: itself, unless it is an alias.
  int64_t storage_elements = 0;  // An owner's storage has room for its aliases too.
  Recipe recipe;
};

std::vector<Placement> place_inputs(const Case& test, const Call& call);

// Fresh tensors for the call, and its symbols.
Scope make_inputs(const Case& test, const Call& call);

// The tensor for a spec that is no alias and has none.
Tensor make_tensor(const TensorSpec& spec, const Scope& symbols);

}  // namespace skew

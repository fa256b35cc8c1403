// The verdict on one call.
#pragma once

#include <string_view>

#include "oracle/reference.h"

namespace skew {

struct Judgement {
  Outcome outcome;
  bool hangs_on_draws = false;  // Something went unchecked since its random numbers may differ.
};

// `of_call` is " in call 2", for the notes and for what goes unchecked.
Judgement judge_call(Reference& reference, const Observation& eager, const Observation& compiled,
                     std::string_view of_call = "");

// Rounding cannot excuse a compiler that fails in its own code. For a difference in structure.
bool depends_on_values(Verdict verdict);

}  // namespace skew

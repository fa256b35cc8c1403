// The verdict on one call of a case.
#pragma once

#include "oracle/oracle.h"

namespace skew {

struct Judgement {
  Outcome outcome;
  bool hangs_on_draws = false;  // Something went unchecked since its random numbers may differ.
};

Judgement judge_call(Target& target, const Case& test, size_t call, const Observation& eager,
                     const Observation& compiled);

}  // namespace skew

// A valid program made a tensor that skew cannot hold. It ends the call as an error does, but says
// nothing of the program, so its case is skipped.
#pragma once

#include "base/error.h"

namespace skew {

class LimitError : public ProgramError {
 public:
  using ProgramError::ProgramError;
};

}  // namespace skew

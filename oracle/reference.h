// The eager side of one call, as the oracle asks about it when compiled code does otherwise: how
// far its results can be trusted, and what they are when it runs again in another way.
#pragma once

#include <memory>
#include <optional>

#include "oracle/judge/trust.h"
#include "oracle/judge/variants.h"
#include "oracle/oracle.h"

namespace skew {

class Reference {
 public:
  Reference() = default;
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;
  virtual ~Reference() = default;

  virtual const SlotNames& names() const = 0;
  virtual const Trust& trust() = 0;
  // The dtype to whose significand the program allows steps towards this one to be rounded.
  virtual DType coarsest_for(DType dtype) = 0;
  // Whether no rounded value meets a jump. A gradient jumps at every kink. The answer may turn to
  // yes once the call has run under noise.
  virtual bool is_smooth(bool gradients) { return !gradients && !trust().jumps; }
  // Whether each further run is costly, however small the call.
  virtual bool is_slow() const { return false; }
  virtual Rigour rigour() const { return Rigour::full; }

  // One that stands for it where only these parts of the call matter, and is cheaper. Null if there
  // is none. It gives `eager` for the other parts, so it must not outlive that.
  virtual std::unique_ptr<Reference> narrowed(const std::vector<Slot>& /*slots*/,
                                              const Observation& /*eager*/) {
    return nullptr;
  }

  // Each keeps the order, sizes, strides and aliasing of the inputs and outputs.
  virtual Observation in_float64() = 0;
  virtual Observation on_poisoned_memory() = 0;
  // Nothing if no step of the call rounds. Each trial has noise of its own.
  virtual std::optional<Observation> under_noise(Noise noise, size_t trial) = 0;

  // For a call that raises: whether noise changes a count or a whole number that comes before the
  // error. The error itself may then still come in every noisy run, and yet not in compiled code.
  virtual bool noise_moves_counts_before_error() { return false; }
};

}  // namespace skew

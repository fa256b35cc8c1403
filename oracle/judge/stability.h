// Tests a call's own stability before its difference is reported.
#pragma once

#include <vector>

#include "oracle/judge/structure.h"
#include "oracle/reference.h"

namespace skew {

// The elements of one slot that still count against the compiler.
struct Suspect {
  Slot slot;
  bool exact = false;
  std::vector<size_t> elements;
  const Snapshot* precise = nullptr;  // The float64 result, where there is one to compare with.
  bool is_as_accurate = false;        // As eager, over the whole tensor.

  bool cleared() const { return elements.empty(); }
};

size_t trials_for(Reference& reference, bool gradients);
Noise noise_of_trial(size_t trial, bool gradients);

// Reruns the call under rounding-sized noise, and drops the suspects that the noise moves as far as
// the compiler did. Returns whether a difference is left; one in structure is, unless the noise
// changes the structure too. It may stop at one suspect that is beyond doubt, and put that first.
bool survives_noise(Reference& whole, const Observation& eager, const Observation& compiled,
                    std::vector<Suspect>& suspects, bool structure_differs);

// Reruns it on poisoned memory, and drops the suspects that this moves as far as the compiler did.
// Some of eager's kernels read past their buffers, and which do depends on the processor.
void excuse_stray_reads(Reference& reference, const Observation& eager, const Observation& compiled,
                        std::vector<Suspect>& suspects);

// With each input's storage in the dtype in which it can be compared.
Observation legible(Observation seen, const Trust& trust);

}  // namespace skew

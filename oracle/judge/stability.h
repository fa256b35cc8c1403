// Tests a case's own stability before its difference is reported.
#pragma once

#include <vector>

#include "graph/run/audit.h"
#include "oracle/judge/structure.h"
#include "oracle/target.h"

namespace skew {

// The elements of one slot that still count against the compiler.
struct Suspect {
  Slot slot;
  bool exact = false;
  std::vector<size_t> elements;
  std::optional<Snapshot> precise;  // The float64 result, where there is one to compare with.

  bool cleared() const { return elements.empty(); }
};

// Reruns `single`, a case with one call, eagerly under rounding-sized noise, and drops the suspects
// that the noise moves as far as the compiler did. Returns whether a difference is left; one in
// structure is, unless the noise changes the structure too.
bool survives_noise(Target& target, const Case& single, const CallAudit& audit,
                    const Observation& eager, const Observation& compiled,
                    std::vector<Suspect>& suspects, bool structure_differs);

// Reruns it on poisoned memory, and drops the suspects that this moves as far as the compiler did.
// Some of eager's kernels read past their buffers, and which do depends on the processor.
void excuse_stray_reads(Target& target, const Case& single, const Observation& eager,
                        const Observation& compiled, std::vector<Suspect>& suspects);

// For a call that raises: whether noise changes a count or a whole number that comes before the
// error. The error itself may then still come in every noisy run, and yet not in compiled code.
bool noise_moves_counts_before_error(Target& target, const Case& single, const CallAudit& audit);

}  // namespace skew

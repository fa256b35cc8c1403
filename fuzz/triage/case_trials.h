// A case on one stage of a target that has a worker, with parts of the compiler switched off.
#pragma once

#include <memory>

#include "targets/selection.h"

namespace skew {

// In a batch of one, since even that shares what can be shared.
std::function<Outcome(const Case&)> checking_on(Target& target, Rigour rigour = Rigour::hasty);

// In the host's worker, with the least scrutiny under which the case still fails so.
std::unique_ptr<Target> quickest_target(const Selection& selection, const Target& host,
                                        const Case& failing, const Outcome& outcome);

// It checks without kernels if the failure shows without them.
class CaseTrials {
 public:
  CaseTrials(Selection stage, const Target& host, const Case& failing, const Outcome& outcome);

  const Descriptor& descriptor() const { return stage_.descriptor(); }
  // It refers to `test` and to this.
  Trial of(const Case& test, Trial::Depth depth = Trial::Depth::rewrites) const;

 private:
  const Target& host_;
  Selection stage_;
  std::unique_ptr<Target> target_;
};

// For any way of checking.
Trial trial_of(const Case& test, const std::function<Outcome(const Case&)>& check,
               const Target* host = nullptr);

}  // namespace skew

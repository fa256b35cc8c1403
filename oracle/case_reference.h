// One call of a case as the oracle's reference. A target runs its variants eagerly.
#pragma once

#include <map>

#include "graph/case/precision.h"
#include "oracle/reference.h"

namespace skew {

class CaseReference : public Reference {
 public:
  CaseReference(Target& target, const Case& test, size_t call, Draws draws,
                Rigour rigour = Rigour::full)
      : target_(target), test_(test), call_(call), draws_(draws), rigour_(rigour), names_(test) {}

  const SlotNames& names() const override { return names_; }
  const Trust& trust() override;
  DType coarsest_for(DType dtype) override { return coarsest_dtype(audited().single, dtype); }
  Rigour rigour() const override { return rigour_; }
  std::unique_ptr<Reference> narrowed(const std::vector<Slot>& slots,
                                      const Observation& eager) override;
  Observation in_float64() override;
  Observation on_poisoned_memory() override;
  std::optional<Observation> under_noise(Noise noise, size_t trial) override;
  bool noise_moves_counts_before_error() override;

 private:
  const Trust::Audited& audited() { return *trust().audited; }

  Target& target_;
  const Case& test_;
  size_t call_;
  Draws draws_;
  Rigour rigour_;
  SlotNames names_;
  std::optional<Trust> trust_;
  std::map<Noise, Case> noisy_;
};

}  // namespace skew

// A script's halted call as the oracle's reference. The worker repeats the real call, and what can
// be trusted comes from the audit of its trace.
#pragma once

#include <optional>

#include "graph/case/precision.h"
#include "oracle/reference.h"
#include "targets/script/script_run.h"

namespace skew {

class ScriptReference : public Reference {
 public:
  // Both sightings are of that call, with one watch.
  ScriptReference(ScriptRun& run, const ScriptCall& call, const Sighting& eager,
                  const Sighting& compiled);

  const SlotNames& names() const override { return names_; }
  const Trust& trust() override;
  DType coarsest_for(DType dtype) override;
  Observation in_float64() override;
  Observation on_poisoned_memory() override { return observe({Variant::Kind::poisoned}); }
  std::optional<Observation> under_noise(Noise noise, size_t trial) override;

  // Eagerly once more, with the script's own code told that it is being compiled.
  Observation as_if_compiled() { return observe({Variant::Kind::compiling}); }
  // Whether the trace holds all that the call does with its values.
  bool is_traced_whole() const { return is_traced_whole_; }

 private:
  std::optional<Trust> trust_in_trace(Tracing way, Draws draws);
  bool draws();
  Observation observe(const Variant& variant);

  ScriptRun& run_;
  const Sighting& eager_;
  const Sighting& compiled_;
  SlotNames names_;
  std::optional<Trust> trust_;
  Precision precision_;
  std::optional<bool> draws_;
  bool is_traced_whole_ = false;
};

// An error counts as the program's own.
Observation observation_of(const Sighting& sighting);

}  // namespace skew

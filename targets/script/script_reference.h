// A script's halted call as the oracle's reference. The worker repeats the real call, and what can
// be trusted comes from the audit of its trace.
#pragma once

#include <array>
#include <optional>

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
  bool is_smooth(bool gradients) override;
  bool is_slow() const override { return true; }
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
  bool differs_beyond_tolerance() const;
  Observation comparable(Sighting sighting, bool with_gradients = true) const;
  Observation observe(const Variant& variant) {
    return comparable(run_.eager(eager_.watch, variant));
  }

  ScriptRun& run_;
  const Sighting& eager_;
  const Sighting& compiled_;
  SlotNames names_;
  std::optional<Trust> trust_;
  std::optional<Observation> precise_;            // Until it is asked for.
  std::array<std::optional<Survey>, 2> surveys_;  // Without gradients, and with them.
  bool is_too_large_ = false;                     // For a trace.
  std::optional<bool> draws_;
  bool is_traced_whole_ = false;
};

// How it died or what it raised. An error counts as the program's own.
std::optional<Failure> failure_in(const Sighting& sighting);

}  // namespace skew

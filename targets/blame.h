// From a failure to the stage of the compiler, and then the switches, that it depends on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "targets/selection.h"

namespace skew {

struct Blame {
  Selection cheapest;  // The first stage that fails alike, or else the target itself.
  Outcome outcome;     // As that fails, which is the symptom for the reducer to keep.
  std::vector<std::pair<std::string, Verdict>> ablation;  // Each target that was tried, in order.
  bool is_witnessed = false;  // What the target's runtime was given is wrong already.
};

Blame blame_stage(const Selection& selection, const Outcome& outcome,
                  const std::function<Outcome(const Selection&)>& check_on);
// For a case, in the worker of `host`.
Blame blame_stage(const Selection& selection, const Target& host, const Case& failing,
                  const Outcome& outcome);

// As a Trial's `check` takes them.
Case changed_by(Case test, const Options& changes);

// For a descriptor's `find_cures`.
bool is_cured(const Outcome& outcome);
std::string changed_option_text(const std::string& name, const Value& value);

// The fewest of `suspects` for which `cures` holds, or none. It assumes that a cure mostly stays
// one when more is added to it.
std::vector<std::string> smallest_cure(
    const std::vector<std::string>& suspects,
    const std::function<bool(const std::vector<std::string>&)>& cures);

}  // namespace skew

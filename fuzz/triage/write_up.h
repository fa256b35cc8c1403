// What the two ways of investigating share: knowing a finding again, and writing a new one up.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fuzz/triage/investigate.h"
#include "reports/markdown.h"

namespace skew {

// The known finding that this failure is another sighting of, if that is cheap to tell.
const Finding* recognise(const Case& failing, const Outcome& outcome,
                         const std::vector<Finding>& known,
                         const std::function<Outcome(const Case&)>& check);

struct Evidence {
  Selection selection;
  Case original;
  Case reduced;
  Outcome outcome;        // Of `reduced` on the selected target.
  Outcome blamed;         // The same, on the first stage that fails. It decides the signature.
  bool finished = false;  // Whether the reduction ran to its end.
  int repeats = 0;
  int attempts = 0;
  TargetFacts facts;
  bool mend_sleef = false;
  std::vector<std::pair<std::string, Verdict>> ablation;
};

Dossier write_up(const Evidence& evidence);

}  // namespace skew

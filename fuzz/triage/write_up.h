// From what an investigation has learnt to a finding and its files.
#pragma once

#include <string>
#include <vector>

#include "fuzz/triage/investigate.h"
#include "fuzz/triage/reproducer.h"
#include "reports/render/markdown.h"

namespace skew {

struct Evidence {
  Selection selection;
  Case original;
  Case reduced;
  Outcome outcome;        // Of `reduced` on the selected target.
  Outcome blamed;         // The same, on the first stage that fails. It decides the signature.
  bool finished = false;  // Whether the reduction ran to its end.
  int repeats = 0;
  int attempts = 0;
  Circumstances circumstances;
  Ablation ablation;
};

Dossier write_up(const Evidence& evidence);

}  // namespace skew

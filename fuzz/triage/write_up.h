// From what an investigation has learnt to a finding and its files.
#pragma once

#include <string>
#include <vector>

#include "fuzz/triage/investigate.h"
#include "fuzz/triage/reproducer.h"
#include "reports/render/markdown.h"
#include "reports/reproducer/script.h"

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
  Origin origin;
  std::string cause;
  CorpusEntry corpus;
  Files companions;
  VersionVerdicts other_versions;
  std::string output;  // Of the reproducer.
  std::string environment;

  void note_cause(const std::optional<Cure>& cure);
};

// The same for a script that fits no case.
struct ScriptEvidence {
  Selection selection;
  Selection replayed;  // What `replay` must be told.
  std::string source;
  Outcome outcome;
  Origin origin;
  ScriptReproduction reproduction;
  bool finished = false;
  int repeats = 0;
  int attempts = 0;
  Ablation ablation;
  VersionVerdicts other_versions;
  std::string environment;
};

Finding describe_finding(const Evidence& evidence);
// If it belongs beneath one of these.
std::optional<Dossier> as_variant(const Evidence& evidence, const std::vector<Finding>& known);

Dossier write_up(const Evidence& evidence);
Dossier write_up(const ScriptEvidence& evidence);

size_t line_count(std::string_view source);

}  // namespace skew

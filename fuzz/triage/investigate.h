// From a failing case to a finding: confirm it in fresh processes, reduce it, and write it up.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fuzz/triage/subject.h"
#include "reports/finding.h"
#include "reports/json.h"

namespace skew {

struct Dossier {
  Finding finding;
  Attachments attachments;  // None if the failure is only another sighting of a known finding.
};

struct Investigation {
  Outcome outcome;                 // Of the fresh runs.
  std::optional<Dossier> dossier;  // Only if that is a finding.
};

struct InvestigationHooks {
  // Gets the unreduced finding as soon as it is confirmed, in case the reduction does not end well.
  std::function<void(const Dossier&)> on_confirmed;
  std::function<void(const Case&)> on_progress;
  std::function<bool()> should_stop;
};

// It runs the case's graph on this process's LibTorch, so it belongs in a child.
Investigation investigate(const Subject& subject, const Case& failing,
                          const std::vector<Finding>& known, const InvestigationHooks& hooks);

void to_json(Json& json, const Dossier& dossier);
void from_json(const Json& json, Dossier& dossier);

}  // namespace skew

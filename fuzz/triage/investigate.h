// From a failing case to a finding: confirm it in a fresh process, reduce it, and write it up.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/process/child.h"
#include "base/process/shared.h"
#include "fuzz/triage/subject.h"
#include "reports/store/finding.h"

namespace skew {

struct Dossier {
  Finding finding;
  Files attachments;  // None if the failure is only another sighting of a known finding.
};

// What an investigation has told its parent so far. If its process dies, this is what is left.
struct Inquiry {
  std::string case_text;
  bool has_whole_case = false;  // Until then the case is still being generated.
  std::optional<size_t> nodes;  // Of the best case so far.
  std::optional<Dossier> dossier;
  std::optional<Outcome> outcome;  // Comes last. With no dossier, it says why there is none.

  void hear(const Json& message);
};

void tell_case(const Channel& parent, const Case& test, bool is_whole = false);
void tell_dossier(const Channel& parent, const Dossier& dossier);

// Reports to an Inquiry. It runs the case's graph on this process's LibTorch, so it belongs in a
// child. `warm` is a target of this process that may be used, and `seen` how the case failed on it;
// both may be null.
void investigate(const Subject& subject, Target* warm, const Case& failing,
                 const std::vector<Finding>& known, const Shared<bool>& stop, const Channel& parent,
                 const Outcome* seen = nullptr);

// The two ways in which it does so.
struct Investigation {
  Outcome outcome;
  std::optional<Dossier> dossier;
};
struct InvestigationHooks {
  std::function<void(const Dossier&)> on_confirmed;  // Gets the finding before it is reduced.
  std::function<void(const Case&)> on_progress;
  std::function<bool()> should_stop;
  std::function<bool(const Case&)> passes_controls;
  std::function<Origin(const Case& reduced, const Outcome&)> explain;  // It may be null.
};
Investigation investigate_in_children(const Selection& selection, const Case& failing,
                                      const std::vector<Finding>& known,
                                      const InvestigationHooks& hooks);
Investigation investigate_in_place(const Selection& selection, Target& target, const Case& failing,
                                   const Outcome& outcome, const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks);

}  // namespace skew

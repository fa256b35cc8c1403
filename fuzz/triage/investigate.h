// From a failing case to a finding: confirm it in a fresh process, reduce it, and write it up.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "base/process/child.h"
#include "base/process/shared.h"
#include "fuzz/triage/checker.h"
#include "fuzz/triage/shipped.h"
#include "fuzz/triage/subject.h"
#include "reports/render/markdown.h"
#include "reports/store/finding.h"

namespace skew {

struct Dossier {
  Finding finding;
  Files attachments;  // None if the failure is only another sighting of a known finding.
  std::string head;   // The id of the finding that it is a variant of. It then has only its case.
};

// What an investigation has told its parent so far. If its process dies, this is what is left.
struct Inquiry {
  std::string case_text;
  bool has_whole_case = false;  // Until then the case is still being generated.
  std::optional<size_t> nodes;  // Of the best case so far.
  std::optional<Dossier> dossier;
  std::optional<Outcome> outcome;  // Comes last. With no dossier, it says why there is none.
  bool is_on_baseline = false;

  void hear(const Json& message);
};

void tell_case(const Channel& parent, const Case& test, bool is_whole = false);
void tell_dossier(const Channel& parent, const Dossier& dossier);

// It keeps what one investigation has started or learnt for the next.
class Investigator {
 public:
  explicit Investigator(const Subject& subject) : subject_(subject) {}

  // Reports to an Inquiry. It runs the case's graph on this process's LibTorch, so it belongs in a
  // child. `warm` is a target of this process that may be used, and `seen` how the case failed on
  // it; both may be null.
  void investigate(Target* warm, const Case& failing, const std::vector<Finding>& known,
                   const Shared<bool>& stop, const Channel& parent, const Outcome* seen = nullptr);

 private:
  bool is_on_baseline(const Case& test, Verdict verdict);

  const Subject& subject_;
  std::deque<Checker> baseline_;  // One for each back end.
  std::optional<ShippedBugs> shipped_;
};

// The two ways in which it does so.
struct Investigation {
  Outcome outcome;
  std::optional<Dossier> dossier;
  bool is_on_baseline = false;
};
struct InvestigationHooks {
  std::function<void(const Dossier&)> on_confirmed;  // Gets the finding before it is reduced.
  std::function<void(const Case&)> on_progress;
  std::function<bool()> should_stop;
  std::function<bool(const Case&)> passes_controls;
  std::function<Origin(const Case& reduced, const Outcome&)> explain;  // It may be null.
  std::function<bool(const Case&, Verdict)> is_on_baseline;            // So may this,
  ShippedBugs* shipped = nullptr;                                      // and this.
  bool takes_shipped_case = false;  // In place of reducing a failure that it explains.
  Files companions;                 // What the case needs beside it.
  VersionVerdicts other_versions;
};

// Most reductions never come near a bug of the baseline, so it is asked about the result alone.
// Only if that fails there too is it asked at every step of a second one.
Case reduce_beside_baseline(Verdict verdict, const InvestigationHooks& hooks,
                            const std::function<Case(const InvestigationHooks&)>& reduce);

Investigation investigate_in_children(const Selection& selection, const Case& failing,
                                      const std::vector<Finding>& known,
                                      const InvestigationHooks& hooks);
Investigation investigate_in_place(const Selection& selection, Target& target, const Case& failing,
                                   const Outcome& outcome, const std::vector<Finding>& known,
                                   const InvestigationHooks& hooks);

}  // namespace skew

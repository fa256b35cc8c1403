// From a failing script to a finding. Its call is cut down and imported if the failure fits a case,
// and otherwise its source is reduced.
#pragma once

#include "fuzz/triage/investigate.h"
#include "fuzz/triage/script_controls.h"

namespace skew {

// It reports to an Inquiry, and belongs in a child. From when the script is known to fail, the
// parent always holds a dossier, however far the work has come.
void investigate_script(const Subject& subject, const UserScript& script, const Shared<bool>& stop,
                        const Channel& parent);

// What its two ways have in common.
struct FailingScript {
  const Subject& subject;
  const ScriptHost& host;
  const UserScript& script;
  ScriptVerdict verdict;
  ScriptControls controls;
  Origin origin;  // As far as it is known.
  std::function<bool()> should_stop;
  const Channel& parent;

  void tell_step(const std::string& text) const { parent.send({{"step", text}}); }
};

// Nothing if no case fails as `verdict` does, which is the script's or that of a piece of it.
std::optional<Dossier> reduce_as_case(FailingScript& failing, const ScriptVerdict& verdict);
Dossier reduce_as_source(FailingScript& failing);
// The script as it is, not yet confirmed.
Dossier unreduced(const FailingScript& failing);

}  // namespace skew

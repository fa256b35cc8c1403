// Other versions of PyTorch, and the baseline. What a script is reduced to must pass and fail on
// them as it does.
#pragma once

#include <deque>

#include "fuzz/triage/subject.h"
#include "reports/render/markdown.h"
#include "targets/script/host.h"

namespace skew {

class ScriptControls {
 public:
  ScriptControls() = default;
  // One on which the script cannot be judged says nothing.
  ScriptControls(const Subject& subject, const UserScript& script);

  bool agree_on(const std::filesystem::path& edited, const RunSettings& settings) const;
  // `selection` is the subject's, with what the case needs of its script.
  bool agree_on(const Case& test, const Selection& selection);

  bool baseline_shares(Verdict verdict) const { return is_shared(verdict, on_baseline_); }
  const VersionVerdicts& verdicts() const { return verdicts_; }

 private:
  struct Control {
    Selection selection;
    std::unique_ptr<ScriptHost> host;
    bool fails = false;
    std::unique_ptr<Target> for_cases;
  };

  Verdict add(const Selection& selection, const UserScript& script);

  Selection tested_;
  std::deque<Control> controls_;
  Verdict on_baseline_ = Verdict::pass;
  VersionVerdicts verdicts_;
};

}  // namespace skew

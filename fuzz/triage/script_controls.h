// Other versions of PyTorch. What a script is reduced to must pass and fail on them as it does.
#pragma once

#include <deque>

#include "fuzz/triage/subject.h"
#include "targets/script/host.h"

namespace skew {

class ScriptControls {
 public:
  ScriptControls() = default;
  // One on which the script cannot be judged says nothing.
  ScriptControls(const Subject& subject, const UserScript& script);

  bool agree_on(const std::filesystem::path& edited, const RunSettings& settings) const;
  // Only the choice of Python differs from `selection`.
  bool agree_on(const Case& test, const Selection& selection);

 private:
  struct Control {
    std::string python;
    std::unique_ptr<ScriptHost> host;
    bool fails = false;
    std::unique_ptr<Target> for_cases;
  };

  std::deque<Control> controls_;
};

}  // namespace skew

#include "fuzz/triage/script_controls.h"

#include <algorithm>

namespace skew {
namespace {

Verdict verdict_on(const ScriptHost& host, const std::filesystem::path& path,
                   const RunSettings& settings) {
  host.torch_version();  // A Python that will not do is the user's mistake.
  try {
    return host.check(path, settings).outcome.verdict;
  } catch (const InputError&) {
    return Verdict::skipped;
  }
}

bool is_as_before(Verdict verdict, bool fails) {
  return fails ? is_finding(verdict) : verdict == Verdict::pass;
}

}  // namespace

ScriptControls::ScriptControls(const Subject& subject, const UserScript& script) {
  for (const std::string& python : subject.control_pythons) {
    Selection selection = subject.selection;
    selection.python = python;
    auto host = std::make_unique<ScriptHost>(selection, script.arguments);
    const Verdict verdict = verdict_on(*host, script.path, {});
    if (verdict == Verdict::pass || is_finding(verdict)) {
      controls_.push_back({python, std::move(host), is_finding(verdict)});
    }
  }
}

bool ScriptControls::agree_on(const std::filesystem::path& edited,
                              const RunSettings& settings) const {
  return std::ranges::all_of(controls_, [&](const Control& control) {
    return is_as_before(verdict_on(*control.host, edited, settings), control.fails);
  });
}

bool ScriptControls::agree_on(const Case& test, const Selection& selection) {
  return std::ranges::all_of(controls_, [&](Control& control) {
    if (!control.for_cases) {
      Selection there = selection;
      there.python = control.python;
      control.for_cases = there.start({&control.host->target()});
    }
    return is_as_before(check(*control.for_cases, test).verdict, control.fails);
  });
}

}  // namespace skew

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

ScriptControls::ScriptControls(const Subject& subject, const UserScript& script)
    : tested_(subject.selection) {
  for (const std::string& python : subject.control_pythons) {
    Selection selection = subject.selection;
    selection.python = python;
    add(selection, script);
  }
  if (subject.baseline) {
    if (!subject.baseline->descriptor().runs_scripts) {
      throw InputError(formatted("--baseline: {} runs no script", subject.baseline->target));
    }
    on_baseline_ = add(*subject.baseline, script);
  }
}

Verdict ScriptControls::add(const Selection& selection, const UserScript& script) {
  auto host = std::make_unique<ScriptHost>(selection, script.arguments);
  const Verdict verdict = verdict_on(*host, script.path, {});
  if (selection.python != tested_.python) {
    verdicts_.emplace_back(host->torch_version(), verdict);
  }
  if (verdict == Verdict::pass || is_finding(verdict)) {
    controls_.push_back({selection, std::move(host), is_finding(verdict)});
  }
  return verdict;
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
      const Selection& own = control.selection;
      Selection there = selection.on(own.target == tested_.target ? selection.target : own.target);
      there.python = own.python;
      there.prelude = own.prelude.source == tested_.prelude.source ? there.prelude : own.prelude;
      control.for_cases = there.start({&control.host->target()});
    }
    return is_as_before(check(*control.for_cases, test).verdict, control.fails);
  });
}

}  // namespace skew

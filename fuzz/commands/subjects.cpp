#include "fuzz/commands/subjects.h"

#include <cstdlib>

#include "graph/case/options.h"
#include "graph/print/python_compile.h"
#include "graph/support/algorithm.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

bool is_finding_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / "finding.json", ignored);
}

}  // namespace

bool is_script(const fs::path& path) {
  return path.extension() == ".py" || path.extension() == ".PY";
}

Case load_case_at(const fs::path& path) {
  if (is_script(path)) {
    throw InputError(formatted(
        "{}: this is a Python script, and a case file is needed here; `skew import` makes one",
        path.string()));
  }
  return load_case(is_finding_folder(path) ? path / "case.yaml" : path);
}

std::vector<Subject> Subjects::each(const std::string& default_target) const {
  std::vector<Subject> subjects;
  for (const std::string& target : targets.empty() ? std::vector{default_target} : targets) {
    Selection selection = common.selection;
    selection.target = target;
    selection.is_own = contains(own_targets, target);
    // Among several targets, each takes the flags that are meant for it.
    const bool is_mixed = targets.size() > 1 && contains(targets, "builtin");
    if (is_mixed && !selection.is_builtin()) {
      selection.faults.clear();
      selection.backend.reset();
    } else if (target.empty() && (selection.backend || !selection.faults.empty())) {
      throw InputError("--backend and --fault are for the built-in compiler; add --target builtin");
    }
    const bool one = pythons.empty() || (targets.size() > 1 && !selection.is_pytorch());
    for (const std::string& python : one ? std::vector<std::string>(1) : pythons) {
      selection.python = python;
      validate(selection);
      subjects.push_back(common.with(selection));
    }
  }
  return subjects;
}

std::vector<Subject> Subjects::for_path(const fs::path& path) const {
  if (is_finding_folder(path)) {
    const std::string target = read_finding(path).target;
    if (targets.empty() && contains(target, ':')) {
      throw InputError(formatted(
          "{}: its target is Python code, which skew imports only if you name it: --target {}",
          path.string(), shell_word(one_line(target))));
    }
    return each(target);
  }
  return is_script(path) ? for_scripts() : for_cases();
}

bool runs_scripts(const Selection& selection) {
  return selection.target.empty() ||
         (selection.is_pytorch() && route_of(selection.target) == Route::backend);
}

ScriptHost::ScriptHost(const Subject& subject, std::vector<std::string> arguments)
    : backend_(runs_scripts(subject.selection) ? subject.selection.target : ""),
      arguments_(std::move(arguments)),
      options_(subject.selection.options) {
  const char* inherited = std::getenv("PYTHONPATH");
  const std::string path = modules_.path().string();
  setenv("PYTHONPATH", (inherited != nullptr ? formatted("{}:{}", inherited, path) : path).c_str(),
         1);
  Selection selection = subject.selection;
  selection.target = "eager";
  selection.is_own = false;

  target_ = make_target(selection);
}

ScriptVerdict ScriptHost::check(const fs::path& path, RunSettings settings) const {
  settings.backend = settings.backend.empty() ? backend_ : settings.backend;
  for (const auto& [name, value] : options_) {
    if (!name.starts_with("inductor.")) {
      throw InputError(formatted("{}: --option {} is for cases; a script takes only Inductor's",
                                 path.string(), name));
    }
    settings.options.try_emplace(name, value);
  }
  return check_script(target(), {path, arguments_}, std::move(settings));
}

Import ScriptHost::import(const fs::path& path, const ScriptVerdict& verdict,
                          ImportedData data) const {
  return import_script(target(), {path, arguments_}, backend_, verdict, data, modules_.path());
}

Case ScriptHost::trace(const fs::path& path) const {
  return with_options(trace_script(target(), {path, arguments_}), inert_among(options_));
}

std::string verdict_with_cause(const Outcome& outcome) {
  const std::string cause = one_line(first_line(outcome.cause));
  return formatted("{}{}", verdict_names[outcome.verdict],
                   cause.empty() ? "" : formatted(" ({})", cause));
}

}  // namespace skew

// What the user gave a command to check, and on what.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/triage/subject.h"
#include "reports/finding.h"
#include "targets/script/import.h"

namespace skew {

bool is_script(const std::filesystem::path& path);

// A case file, or the case of a finding's folder.
Case load_case_at(const std::filesystem::path& path);

// The flags that choose targets, of which some commands take several.
struct Subjects {
  Subject common;
  std::vector<std::string> targets;
  std::vector<std::string> pythons;
  std::vector<std::string> script_arguments;
  std::vector<std::string> own_targets;  // Those of a program that is built on skew.

  // Each target on each Python. With no --target, a script gets an empty name, which stands for the
  // backends that it names itself, and a case the first own target, or else the built-in compiler.
  // Throws an InputError for flags that do not go together.
  std::vector<Subject> for_scripts() const { return each(""); }
  std::vector<Subject> for_cases() const {
    return each(own_targets.empty() ? "builtin" : own_targets.front());
  }
  // The same, but a finding's folder gets the target that it was found on, unless that is a
  // `module:callable`: a stranger's folder must not choose what is imported.
  std::vector<Subject> for_path(const std::filesystem::path& path) const;

 private:
  std::vector<Subject> each(const std::string& default_target) const;
};

// Whether the target is a backend of torch.compile. Others get a script's trace in its place.
bool runs_scripts(const Selection& selection);

// A Python worker that can run scripts and what is imported from them. It sets PYTHONPATH, so it
// belongs in a child process.
class ScriptHost {
 public:
  ScriptHost(const Subject& subject, std::vector<std::string> arguments);

  ScriptVerdict check(const std::filesystem::path& path, RunSettings settings = {}) const;
  Import import(const std::filesystem::path& path, const ScriptVerdict& verdict,
                ImportedData data) const;
  Case trace(const std::filesystem::path& path) const;
  const TorchTarget& target() const { return dynamic_cast<const TorchTarget&>(*target_); }

 private:
  std::string backend_;
  std::vector<std::string> arguments_;
  Options options_;
  ScratchFolder modules_;
  std::unique_ptr<Target> target_;
};

// "inconclusive (rounding-sized noise moves the result as much)"
std::string verdict_with_cause(const Outcome& outcome);

}  // namespace skew

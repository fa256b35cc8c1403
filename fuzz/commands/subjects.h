// What the user gave a command to check, and on what.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/triage/subject.h"
#include "reports/store/finding.h"
#include "targets/script/host.h"

namespace skew {

// The script of a finding that has one in place of a case; else the path itself.
std::filesystem::path program_at(const std::filesystem::path& path);

// A case file, or the case of a finding's folder.
Case load_case_at(const std::filesystem::path& path);

// Throws an InputError for a `module:callable`: a stranger's folder must not choose what is
// imported.
std::string target_of_finding(const std::filesystem::path& folder);

// The same for a finding that shows only with a prelude or a contract, unless the selection has
// one.
void require_companions(const std::filesystem::path& folder, const Selection& selection);

// The flags that choose targets, of which some commands take several.
struct Subjects {
  Subject common;
  std::vector<std::string> targets;
  std::vector<std::string> pythons;
  std::string baseline;
  std::vector<std::string> script_arguments;
  std::vector<Descriptor> own_targets;  // Those of a program that is built on skew.

  // Each target on each Python. With no --target, a script gets an empty name, which stands for the
  // backends that it names itself, and a case the first own target, or else the built-in compiler.
  // Throws an InputError for flags that do not go together.
  std::vector<Subject> for_scripts() const { return each(""); }
  std::vector<Subject> for_cases() const {
    return each(own_targets.empty() ? default_target : own_targets.front().name);
  }
  // The same, but a finding's folder gets the target that it was found on.
  std::vector<Subject> for_path(const std::filesystem::path& path) const;

 private:
  std::vector<Subject> each(const std::string& usual) const;
  std::optional<Selection> baseline_for(const Selection& tested) const;
  std::shared_ptr<const Descriptor> own_named(const std::string& target) const;
};

// Whether the case is about a program that eager rejects: it is, or once was, expected to end
// otherwise when compiled, or it belongs to such a finding. Raising on both sides is then a pass.
bool is_about_an_error(const Case& test, const std::filesystem::path& path);

// A pass that leaves something unchecked is `inconclusive`.
Outcome settled(Outcome outcome);

// "inconclusive (rounding-sized noise moves the result as much)"
std::string verdict_with_cause(const Outcome& outcome);

}  // namespace skew

#include "fuzz/commands/subjects.h"

#include <cstdlib>
#include <regex>

#include <unistd.h>

#include "base/algorithm.h"
#include "base/files.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

bool is_finding_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / "finding.json", ignored);
}

}  // namespace

fs::path program_at(const fs::path& path) {
  return is_finding_folder(path) && read_finding(path).lines > 0 ? path / reduced_script_name
                                                                 : path;
}

Case load_case_at(const fs::path& path) {
  if (is_script(program_at(path))) {
    throw InputError(formatted(
        "{}: this is a Python script, and a case file is needed here; `skew import` makes one",
        path.string()));
  }
  return load_case(is_finding_folder(path) ? path / "case.yaml" : path);
}

std::string target_of_finding(const fs::path& folder) {
  std::string target = read_finding(folder).target;
  if (contains(target, ':')) {
    throw InputError(formatted(
        "{}: its target is Python code, which skew imports only if you name it: --target {}",
        folder.string(), shell_word(one_line(target))));
  }
  return target;
}

void require_companions(const fs::path& folder, const Selection& selection) {
  const Finding finding = read_finding(folder);
  if (is_there(folder / contract_name) && selection.target == finding.target &&
      selection.contract_file.file_name.empty()) {
    throw InputError(formatted("{}: it was found under a contract; give that too: --contract {}",
                               folder.string(),
                               shell_word(one_line((folder / contract_name).string()))));
  }
  const std::string& prelude = finding.prelude;
  if (!prelude.empty() && selection.prelude.file_name.empty()) {
    throw InputError(
        formatted("{}: it needs Python code, which skew runs only if you name it: --prelude {}",
                  folder.string(), shell_word(one_line((folder / prelude).string()))));
  }
}

std::shared_ptr<const Descriptor> Subjects::own_named(const std::string& target) const {
  const auto found = std::ranges::find(own_targets, target, &Descriptor::name);
  return found == own_targets.end() ? nullptr : std::make_shared<Descriptor>(*found);
}

std::optional<Selection> Subjects::baseline_for(const Selection& tested) const {
  if (baseline.empty()) {
    return std::nullopt;
  }
  static const std::regex python(R"(.*/.*|python[\d.]*)");
  const bool is_python = std::regex_match(baseline, python);
  if (contains(baseline, '/') && access(baseline.c_str(), X_OK) != 0) {
    throw InputError(formatted("--baseline: {}: there is no such program", baseline));
  }
  if (is_python && !tested.descriptor().has_worker) {
    throw InputError(
        "a Python as --baseline is for PyTorch's targets; name one, as in --target inductor");
  }
  Selection other = tested.on(is_python ? tested.target : baseline);
  other.own = is_python ? tested.own : own_named(other.target);
  other.python = is_python ? baseline : (other.descriptor().has_worker ? tested.python : "");
  other.backend = other.descriptor().is_instrumented ? tested.backend : "";
  other.faults.clear();
  other.prelude = {};
  if (flags_of(other) == flags_of(tested)) {
    throw InputError(
        formatted("--baseline: {} is what is tested, so nothing could be found", baseline));
  }
  validate(other);
  return other;
}

std::vector<Subject> Subjects::each(const std::string& usual) const {
  const bool takes_faults = std::ranges::any_of(targets, [](const std::string& target) {
    return Selection{target}.descriptor().is_instrumented;
  });
  std::vector<Subject> subjects;
  for (const std::string& target : targets.empty() ? std::vector{usual} : targets) {
    Selection selection = common.selection;
    selection.target = target;
    selection.own = own_named(target);
    apply_contract(selection);
    // Among several targets, each takes the flags that are meant for it.
    if (takes_faults && !selection.descriptor().is_instrumented) {
      selection.faults.clear();
      selection.backend.clear();
    } else if (target.empty() && (!selection.backend.empty() || !selection.faults.empty())) {
      throw InputError("--backend and --fault are for the built-in compiler; add --target builtin");
    }
    const bool one = pythons.empty() || (targets.size() > 1 && !selection.descriptor().has_worker);
    for (const std::string& python : one ? std::vector<std::string>(1) : pythons) {
      selection.python = python;
      validate(selection);
      subjects.push_back(
          {.selection = selection, .baseline = baseline_for(selection), .baseline_name = baseline});
    }
  }
  return subjects;
}

std::vector<Subject> Subjects::for_path(const fs::path& path) const {
  if (is_finding_folder(path)) {
    require_companions(path, common.selection);
    Subjects named = *this;
    if (const fs::path contract = path / contract_name;
        is_there(contract) && common.selection.contract_file.file_name.empty() &&
        targets == std::vector(targets.size(), read_finding(path).target)) {
      named.common.selection.contract_file = {contract.string(), read_file(contract)};
    }
    return named.each(targets.empty() ? target_of_finding(path) : "");
  }
  return is_script(path) ? for_scripts() : for_cases();
}

bool is_about_an_error(const Case& test, const fs::path& path) {
  const auto is_other_ending = [](Verdict verdict) {
    return verdict == Verdict::missing_error || verdict == Verdict::crash ||
           verdict == Verdict::hang;
  };
  const fs::path folder = is_finding_folder(path) ? path : path.parent_path();
  return std::ranges::any_of(test.expectations, is_other_ending, &Expectation::verdict) ||
         (is_finding_folder(folder) && is_other_ending(read_finding(folder).kind));
}

Outcome settled(Outcome outcome) {
  if (outcome.verdict == Verdict::pass && !outcome.unchecked.empty()) {
    outcome.verdict = Verdict::inconclusive;
  }
  return outcome;
}

std::string verdict_with_cause(const Outcome& outcome) {
  const bool is_listed = outcome.cause.empty() && outcome.verdict == Verdict::inconclusive &&
                         !outcome.unchecked.empty();
  const std::string cause = one_line(first_line(is_listed ? outcome.unchecked[0] : outcome.cause));
  return formatted("{}{}", verdict_names[outcome.verdict],
                   cause.empty() ? "" : formatted(" ({})", cause));
}

}  // namespace skew

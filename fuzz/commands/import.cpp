// `skew import`.
#include <iostream>

#include "base/files.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

Exit import_here(const Subject& subject, const ScriptHost& host, const fs::path& script,
                 const fs::path& out) {
  const auto wrote = [&](const Case& test, const Files& companions = {}) {
    save_case(out, test, companions);
    return formatted("Wrote {}: {}, {}", out.string(),
                     counted(operator_names(test.graph).size(), "node"),
                     counted(test.calls.size(), "call"));
  };
  if (!subject.selection.descriptor().runs_scripts) {
    const Case test = host.trace(script).test;
    std::cout << formatted("{}\nOn {} its verdict is {}.\n", wrote(test), subject.selection.target,
                           verdict_with_cause(Checker(subject.selection).check(test)));
    return Exit::fine;
  }
  const ScriptVerdict verdict = host.check(script);
  if (verdict.outcome.verdict == Verdict::skipped && verdict.deciding.backend.empty()) {
    throw InputError(formatted("{}: {}", script.string(), verdict.outcome.cause));
  }
  const Import import = host.import(script, verdict, ImportedData::faithful);
  std::cout << wrote(import.test, import.companions) << '\n';
  Selection selection = selection_for(import, subject.selection);
  for (const auto& [name, text] : import.companions) {
    const std::string file = out.parent_path() / name;
    const bool is_prelude = name == import.prelude.file_name;
    selection.prelude.file_name = is_prelude ? file : selection.prelude.file_name;
    std::cout << formatted(
        "Wrote {}: {}\n", file,
        is_prelude ? "what the script changes in PyTorch" : "the script's own backend");
  }
  for (const std::string& note : import.notes) {
    std::cerr << formatted("Warning: the case has only the effect of {}\n", one_line(note));
  }
  const Verdict seen = verdict.outcome.verdict;
  const bool is_decided = seen == Verdict::pass || is_finding(seen);
  const std::string standing =
      is_decided ? formatted("{}: {}",
                             is_finding(seen) ? "It fails as the script does"
                                              : "Neither it nor the script fails",
                             verdict_with_cause(import.outcome))
                 : "The script could not be judged: " + verdict_with_cause(verdict.outcome);
  std::cout << formatted("{}\n  skew replay {}{}\n", standing, shell_word(out.string()),
                         flags_of(selection));
  return is_decided ? Exit::fine : Exit::undecided;
}

}  // namespace

Exit import_command(const Subjects& subjects, const fs::path& script, const fs::path& out) {
  if (!is_script(script)) {
    throw InputError(formatted("{}: a script's name ends in .py", script.string()));
  }
  if (std::error_code ignored;
      is_script(out) || !out.has_stem() || fs::is_directory(out, ignored)) {
    throw InputError(formatted("--out: {} is no name for a case file", out.string()));
  }
  const Subject subject = subjects.for_scripts().front();
  case_file_at(out).claim();
  make_output_folder(fs::absolute(out).parent_path());
  return in_child([&] {
    return import_here(subject, ScriptHost(subject.selection, subjects.script_arguments), script,
                       out);
  });
}

}  // namespace skew

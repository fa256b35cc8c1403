// `skew import`.
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "graph/support/files.h"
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
  if (!runs_scripts(subject.selection)) {
    const Case test = host.trace(script);
    std::cout << formatted("{}\nOn {} its verdict is {}.\n", wrote(test), subject.selection.target,
                           verdict_with_cause(Checker(subject).check(test)));
    return Exit::fine;
  }
  const ScriptVerdict verdict = host.check(script);
  if (verdict.outcome.verdict == Verdict::skipped && verdict.deciding.backend.empty()) {
    throw InputError(formatted("{}: {}", script.string(), verdict.outcome.cause));
  }
  const Import import = host.import(script, verdict, ImportedData::faithful);
  Files companions;
  if (import.backend) {
    companions[import.backend->file_name] = import.backend->source;
  }
  std::cout << wrote(import.test, companions) << '\n';
  if (import.backend) {
    const fs::path module = out.parent_path() / import.backend->file_name;
    std::cout << formatted("Wrote {}: the script's own backend\n", module.string());
  }
  for (const std::string& note : import.notes) {
    std::cerr << formatted("Warning: the case has only the effect of {}\n", one_line(note));
  }
  Selection selection = subject.selection;
  selection.target = import.target;
  selection.device = import.test.device;
  selection.options.insert(import.options.begin(), import.options.end());
  std::cout << formatted("{}: {}\n  skew replay {}{}\n",
                         is_finding(import.outcome.verdict) ? "It fails as the script does"
                                                            : "Neither it nor the script fails",
                         verdict_with_cause(import.outcome), shell_word(out.string()),
                         flags_of(selection));
  return Exit::fine;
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
    return import_here(subject, ScriptHost(subject, subjects.script_arguments), script, out);
  });
}

}  // namespace skew

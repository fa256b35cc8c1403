#include "reports/reproducer/python.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/print/python_package.h"

namespace skew {
namespace {

// Python reads an encoding from a comment on the first two lines, so users' text comes later.
std::string header(const Case& test, const Outcome& outcome, const PythonReproduction& where) {
  std::string text =
      "# Exits 1 while compiled and eager PyTorch disagree, 0 once they agree, and 2 if it cannot "
      "tell.\n";
  std::vector<std::string> lines{test.title};
  if (is_finding(outcome.verdict)) {
    lines.push_back(formatted("{} on {}{}{}, in call {} of {}:", verdict_names[outcome.verdict],
                              where.target, where.torch_version.empty() ? "" : ", PyTorch ",
                              where.torch_version, outcome.call + 1, test.calls.size()));
    for (const std::string_view line : split(outcome.detail, '\n')) {
      lines.emplace_back(line);
    }
  }
  std::erase(lines, "");
  text += lines.empty() ? "" : "#\n";
  for (const std::string& line : lines) {
    text += formatted("# {}\n", one_line(line));
  }
  return text;
}

std::vector<Statement> statements_of(const Case& test, const Outcome& outcome,
                                     const PythonReproduction& reproduction, bool is_thorough) {
  Coverage coverage = reproduction.coverage;
  coverage.is_thorough = is_thorough;
  coverage.returns_list = reproduction.script.returns_list;
  return python_comparisons(test, outcome, coverage);
}

PythonScript with_helpers(PythonScript script) {
  script.sources.push_back(python_file("printed/reproducer.py"));
  return script;
}

// Python exits with 1 for any error, so that is put off until an error means the bug.
constexpr std::string_view until_checks =
    "sys.excepthook = lambda *error: (sys.__excepthook__(*error), sys.exit(2))\n";
constexpr std::string_view for_checks =
    "sys.excepthook = sys.__excepthook__  # From here on, an error is the bug.\n";

// Importing Inductor asks whether there is a GPU. After asking the driver, no fork could use one.
constexpr std::string_view keeps_forks_usable =
    "import os\nos.environ[\"PYTORCH_NVML_BASED_CUDA_CHECK\"] = \"1\"\n";

bool dies(Verdict verdict) {
  return verdict == Verdict::crash || verdict == Verdict::hang;
}

void replace_once(std::string& text, std::string_view old, std::string_view fresh) {
  text.replace(text.find(old), old.size(), fresh);
}

}  // namespace

std::string python_reproducer(const Case& test, const Outcome& outcome,
                              const PythonReproduction& reproduction) {
  PythonScript script = with_helpers(reproduction.script);
  std::string& text = script.statements;
  text.insert(0, until_checks);
  if (dies(outcome.verdict) || std::ranges::any_of(reproduction.coverage.failures, dies)) {
    text += formatted("go_on_in_child(seconds={})\n", reproduction.hang_seconds);
    script.prelude.insert(0, is_on_gpu(test) ? keeps_forks_usable : "");
  }
  bool is_checking = false;
  for (const Statement& statement : statements_of(test, outcome, reproduction, false)) {
    if (std::exchange(is_checking, statement.is_check) != statement.is_check) {
      text += is_checking ? for_checks : until_checks;
    }
    text += statement.text;
  }
  return header(test, outcome, reproduction) + script.text();
}

std::string python_test(const Case& test, std::string_view name,
                        const PythonReproduction& reproduction) {
  PythonScript script = with_helpers(reproduction.script);
  script.statements.insert(0, "torch._dynamo.reset()\n");
  for (const Statement& statement : statements_of(test, {}, reproduction, true)) {
    script.statements += statement.text;
  }
  script.exports.emplace_back("unittest");
  std::string method(name);
  std::ranges::replace_if(
      method, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  const std::string title = test.title.empty() ? "" : formatted("# {}\n", one_line(test.title));
  std::string text(python_file("printed/suite.py"));
  text.erase(0, text.find("\n\nclass "));
  replace_once(text, "        raise NotImplementedError\n", indented(title + script.body(), 2));
  replace_once(text, "NAME", method);
  return script.prelude + script.imports() + text;
}

}  // namespace skew

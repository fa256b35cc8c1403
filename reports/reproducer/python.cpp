#include "reports/reproducer/python.h"

#include <algorithm>
#include <cctype>

#include "base/algorithm.h"
#include "graph/print/python_calls.h"
#include "graph/print/python_package.h"

namespace skew {
namespace {

// Python reads an encoding from a comment on the first two lines, so users' text comes later.
std::string header(const Case& test, const Outcome& outcome, const PythonReproduction& where) {
  std::string text = formatted(
      "# Exits 1 while compiled and eager PyTorch disagree, and 0 once they agree.\n"
      "# An optional argument names another backend, or `{}` to switch the compiler off.\n",
      no_compiler);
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

PythonScript followed_by(const Case& test, PythonScript script, std::string_view statements) {
  script.sources.push_back(python_file("printed/reproducer.py"));
  script.statements += formatted("SEED = {}\n\n{}", test.seed, statements);
  return script;
}

// The steps of some calls compile more, and ask for the `target`.
std::string compiling(const Case& test, std::string_view target) {
  return needs_own_compiler(test)
             ? formatted("target = {}\ncompiled = compile_program(program, target, **SETTINGS)\n",
                         target)
             : formatted("compiled = compile_program(program, {}, **SETTINGS)\n", target);
}

void replace_once(std::string& text, std::string_view old, std::string_view fresh) {
  text.replace(text.find(old), old.size(), fresh);
}

}  // namespace

std::string python_reproducer(const Case& test, const Outcome& outcome,
                              const PythonReproduction& reproduction) {
  const bool dies = outcome.verdict == Verdict::crash || outcome.verdict == Verdict::hang;
  const std::string steps =
      formatted("{}{}{}", compiling(test, "(sys.argv[1:] or [TARGET])[0]"),
                dies ? formatted("go_on_in_child(seconds={})\n", reproduction.hang_seconds) : "",
                python_comparisons(test, outcome, reproduction.coverage));
  const std::string main = "if __name__ == \"__main__\":\n    with exit_code():\n";
  return header(test, outcome, reproduction) +
         followed_by(test, reproduction.script, main + indented(steps, 2)).text();
}

std::string python_test(const Case& test, std::string_view name,
                        const PythonReproduction& reproduction) {
  const PythonScript script = followed_by(test, reproduction.script,
                                          "torch._dynamo.reset()\n" + compiling(test, "TARGET") +
                                              python_comparisons(test, {}, reproduction.coverage));
  std::string method(name);
  std::ranges::replace_if(
      method, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  const std::string title = test.title.empty() ? "" : formatted("# {}\n", one_line(test.title));
  std::string text(python_file("printed/suite.py"));
  text.erase(0, text.find("\n\nclass "));
  replace_once(text, "        raise NotImplementedError\n", indented(title + script.body(), 2));
  replace_once(text, "NAME", method);
  return script.prelude + "import unittest\n" + script.imports() + text;
}

}  // namespace skew

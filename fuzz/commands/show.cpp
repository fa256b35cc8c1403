// `skew show`.
#include <iostream>

#include "base/algorithm.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/reproducer.h"
#include "graph/print/dot.h"
#include "graph/yaml/case_file.h"
#include "targets/catalogue.h"

namespace skew {
namespace {

// What is known to go wrong: a finding's kind, or the first target's expected failures. Only a
// target in Python counts, and as the script would import a `module:callable`, only the user may
// name one.
std::vector<Expectation> known_of(const Selection& selection, const std::filesystem::path& path,
                                  const Case& test) {
  std::vector<Expectation> known = test.expectations;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    known = {
        {.target = selection.descriptor().python.print ? selection.target : target_of_finding(path),
         .verdict = read_finding(path).kind}};
  }
  std::erase_if(known, [&](const Expectation& expectation) {
    return !is_finding(expectation.verdict) ||
           !selection.on(expectation.target).descriptor().python.print ||
           ((selection.descriptor().python.print || contains(expectation.target, ':')) &&
            expectation.target != selection.target);
  });
  const std::string first = known.empty() ? "" : known.front().target;
  std::erase_if(known, [&](const Expectation& expectation) { return expectation.target != first; });
  return known;
}

std::string in_python(const Selection& selection, const std::filesystem::path& path,
                      const Case& test, Notation notation) {
  const std::vector<Expectation> known = known_of(selection, path, test);
  const std::vector<Verdict> failures = mapped(known, &Expectation::verdict);
  const std::string usual =
      selection.descriptor().python.print ? selection.target : default_python_target;
  const Selection chosen = selection.on(known.empty() ? usual : known.front().target);
  const std::filesystem::path name = path.has_filename() ? path : path.parent_path();
  return notation == Notation::python
             ? reproducer_for(chosen, test, {}, {.failures = failures}).text
             : suite_test_for(chosen, test, name.stem().string(), failures);
}

}  // namespace

Exit show_command(const Selection& selection, const std::filesystem::path& path,
                  Notation notation) {
  const Case test = on_selected_device(selection, load_case_at(path));
  switch (notation) {
    case Notation::yaml:
      std::cout << to_yaml(test);
      break;
    case Notation::python:
    case Notation::pytest:
      // Its bounds come from running the case.
      return in_child([&] {
        std::cout << in_python(selection, path, test, notation);
        return Exit::fine;
      });
    case Notation::cpp:
      if (const Reproducer program = reproducer_for(selection.on(default_target), test, {});
          !program.text.empty()) {
        std::cout << program.text;
        break;
      }
      throw InputError("C++ needs skew's libraries, which a wheel lacks; use ./skew in a checkout");
    case Notation::dot:
      std::cout << to_dot(test);
      break;
    case Notation::passes:
      print_passes(selection, test, std::cout);
      break;
  }
  return Exit::fine;
}

}  // namespace skew

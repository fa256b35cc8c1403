#include "tests/support/support.h"

#include <cstdlib>

#include <sys/wait.h>

#include "base/files.h"
#include "graph/yaml/case_file.h"

namespace skew::tests {

std::string source_path(std::string_view relative) {
  return formatted("{}{}{}", SKEW_SOURCE_DIR, relative.empty() ? "" : "/", relative);
}

std::string program_path() {
  return SKEW_PROGRAM;
}

Case make_case(std::string_view inputs, std::string_view graph, std::string_view more) {
  const bool has_outputs = more.find("outputs:") != std::string_view::npos;
  Case test = read_case(formatted("format: 1\ninputs: {{{}}}\ngraph: |\n  {}\n{}\n{}", inputs,
                                  join(split(graph, ';'), "\n  ", trimmed),
                                  has_outputs ? "" : "outputs: []", more));
  if (!has_outputs) {
    test.graph.outputs = test.graph.nodes.back().results;
  }
  return test;
}

std::vector<double> reals(const Snapshot& snapshot) {
  std::vector<double> numbers(snapshot.count());
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = snapshot.number(i).real();
  }
  return numbers;
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

Observations TamperedTarget::run_compiled(const Case& test) {
  Observations observations = observe_eager(test);
  for (Observation& observation : observations) {
    tamper_(test, observation);
  }
  return observations;
}

Scratch::Scratch() {
  // A space and an accent, which every command that skew writes must survive.
  std::string pattern = std::filesystem::temp_directory_path() / "skew tést-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::runtime_error("cannot make a scratch folder");
  }
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Scratch::Result Scratch::shell(const std::string& command) const {
  const std::string script =
      formatted("cd {} && PATH={}:$PATH && ({}\n) >.out 2>.errors", shell_word(path_.string()),
                shell_word(std::filesystem::path(program_path()).parent_path().string()), command);
  // NOLINTNEXTLINE(bugprone-command-processor): running a shell is the point.
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(path_ / ".out"),
          read_file(path_ / ".errors")};
}

}  // namespace skew::tests

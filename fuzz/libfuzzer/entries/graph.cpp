// `skew_fuzz_graph`: the graph target alone. It aborts at the first case that fails.
#include <cstdlib>
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/libfuzzer/graph_target.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

// libFuzzer ignores flags with two dashes, and hands them on to the processes that it starts.
Selection selection_from(std::span<char* const> arguments) {
  Selection selection;
  for (const std::string_view argument : arguments) {
    const std::string_view value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--fault=")) {
      plant_fault(selection, value);
    } else if (argument.starts_with("--backend=")) {
      select_backend(selection, value);
    } else if (argument.starts_with("--")) {
      throw InputError(
          formatted("unknown flag {}; there are --fault=NAME, --backend=NAME and those of -help=1",
                    argument));
    }
  }
  validate(selection);
  return selection;
}

struct Harness {
  explicit Harness(const Selection& selection) : examiner(selection, activity) {}

  Activity activity;
  Examiner examiner;
};

// libFuzzer's callback takes no context.
const Harness* harness = nullptr;

}  // namespace
}  // namespace skew

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace skew;
  try {
    prepare_libtorch();
    static const Harness only(selection_from(std::span(*argv, *argc).subspan(1)));
    harness = &only;
  } catch (const InputError& error) {
    std::cerr << "skew_fuzz_graph: " << error.what() << '\n';
    std::exit(static_cast<int>(Exit::bad_input));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace skew;
  CaseReport report;
  const Case test = check_script({data, size}, harness->examiner, report);
  if (is_finding(report.outcome.verdict)) {
    std::cerr << formatted("skew: {} on {}\n{}\n\n{}\n", verdict_names[report.outcome.verdict],
                           report.checked_by.back(), report.outcome.detail, to_yaml(test));
    std::abort();
  }
  return 0;
}

#include "oracle/target.h"

#include <stdexcept>

#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"

namespace skew {

TargetFacts Target::facts() {
  return {.torch_version = std::string(libtorch_version())};
}

void Target::prove() {
  const Case sound = read_case(R"(
    format: 1
    inputs: {x: {size: [4, 16], fill: integers}}
    graph: y = add(x, 1)
    outputs: [y])");
  Case planted = sound;
  planted.graph.nodes.front().arguments[1] = 2;
  prepare(std::array{sound, planted});
  const Observations eager = run_eager(sound);
  // A user's backend may be wrong even here, which is for the campaign to report.
  const Outcome control = judge(*this, sound, eager, run_compiled(sound));
  if (control.verdict == Verdict::refused) {
    throw std::runtime_error(
        formatted("{} does not compile even x + 1: {}", stage(), one_line(control.cause)));
  }
  if (!is_finding(control.verdict) &&
      judge(*this, sound, eager, run_compiled(planted)).verdict != Verdict::value) {
    throw std::runtime_error(formatted("a difference planted in {} went unnoticed", stage()));
  }
}

}  // namespace skew

#include "targets/builtin/reproduce.h"

#include <iostream>

#include <unistd.h>

#include "graph/torch/gpu.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "targets/builtin/gpu_target.h"

namespace skew {

int reproduce(std::string_view case_text, const Function& eager, std::string_view backend,
              const std::vector<std::string>& faults) {
  constexpr unsigned patience_seconds = 60;
  alarm(patience_seconds);
  prepare_libtorch();
  compiler::Settings settings{.backend = compiler::backend_names.parse(backend)};
  for (const std::string& fault : faults) {
    settings.faults.plant(compiler::fault_names.parse(fault));
  }
  std::unique_ptr<Target> target = std::make_unique<BuiltinTarget>(settings);
  if (settings.uses_gpu()) {
    load_cuda_libtorch();
    target = std::make_unique<GpuTarget>(settings);
  }
  const Case test = read_case(case_text);
  Observations compiled;
  try {
    // First, since a child that is forked after this process has used a GPU cannot.
    compiled = target->run_compiled(test);
  } catch (const InputError& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  const auto classify = [](const std::exception& error) {
    return Failure{.message = error.what()};
  };
  const Observations expected = eager ? observe(test, eager, classify) : observe_eager(test);
  const Outcome outcome = judge(*target, test, expected, compiled);
  std::cout << verdict_names[outcome.verdict] << '\n';
  if (!is_finding(outcome.verdict)) {
    return 0;
  }
  std::cout << formatted("call {}: {}\n", outcome.call + 1, outcome.detail);
  return 1;
}

}  // namespace skew

#include "tests/compiler/programs.h"

#include "base/algorithm.h"
#include "compiler/compiled_function.h"
#include "generator/generator.h"
#include "graph/run/inputs.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"

namespace skew::compiler {

Program program_of(const Case& test, const Settings& settings) {
  for (const Backend backend : {Backend::interp, Backend::llvm}) {
    Settings on_backend = settings;
    on_backend.backend = is_built(backend) ? backend : Backend::interp;
    BuiltinTarget target(on_backend);
    const Outcome outcome = check(target, test);
    EXPECT_EQ(outcome.verdict, Verdict::pass) << outcome.detail;
  }
  History history;
  return compile({test.graph,
                  last_uses_in(test.graph),
                  0,
                  make_inputs(test, test.calls[0]),
                  marks_of(test),
                  history,
                  {}},
                 settings)
      .program;
}

size_t compilations_for(const Case& test) {
  BuiltinTarget target;
  EXPECT_EQ(check(target, test).verdict, Verdict::pass);
  CompiledFunction function(test.graph, marks_of(test), {});
  observe(test, std::ref(function));
  return function.compilations();
}

Verdict verdict_with(Fault fault, const Case& test) {
  Settings settings;
  settings.faults.plant(fault);
  BuiltinTarget target(settings);
  return check(target, test).verdict;
}

Case case_for_cuda(uint64_t seed, uint64_t number) {
  auto choices = option_choices();
  append(choices, cuda_option_choices());
  const std::vector<OptionRange> options =
      mapped(choices, [](const auto& option) { return OptionRange{option.first, option.second}; });
  return generate(seed, number, {.options = options}).test;
}

std::vector<Compute> kernels_of(const Program& program) {
  std::vector<Compute> kernels;
  for (const Launch& launch : steps_of<Launch>(program)) {
    append(kernels, launch.parts);
  }
  return kernels;
}

}  // namespace skew::compiler

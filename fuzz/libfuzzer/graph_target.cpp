#include "fuzz/libfuzzer/graph_target.h"

#include "fuzz/campaign/case_source.h"
#include "fuzz/libfuzzer/mutator.h"

namespace skew {

Generated scripted_case(Bytes script, const std::function<void(const Case&)>& before_running) {
  static const CaseSource source;
  Choices choices(script);
  Generated generated = generate(choices, source.options(before_running));
  generated.test.title = "a case from libFuzzer";
  process_mutator().observe(script, choices);
  return generated;
}

Case check_script(Bytes script, const Examiner& examiner, CaseReport& report) {
  Generated generated = scripted_case(script);
  report.describe(generated);
  examiner.check(generated.test, hash_of(script), report);
  return std::move(generated.test);
}

}  // namespace skew

#include "fuzz/libfuzzer/graph_target.h"

#include "base/algorithm.h"
#include "fuzz/campaign/case_source.h"
#include "fuzz/libfuzzer/mutator.h"

namespace skew {

Generated scripted_case(Bytes script, const std::function<void(const Case&)>& before_running) {
  static const CaseSource source;
  Choices choices(script);
  GeneratorOptions options = source.options(before_running);
  // No huge case is kept, and only about one mutation in four draws the profile anew.
  options.share_of_huge *= 4;
  Generated generated = generate(choices, options);
  generated.test.title = "a case from libFuzzer";
  process_mutator().observe(script, choices);
  return generated;
}

Case check_script(Bytes script, const Examiner& examiner, CaseReport& report) {
  Generated generated = scripted_case(script);
  report.describe(generated);
  examiner.check(generated.test, hash_of(script), report);
  process_mutator().frontier().note(is_worth_keeping(report) ? script : Bytes(), edge_counters());
  return std::move(generated.test);
}

bool is_worth_keeping(const CaseReport& report) {
  return !report.needs_answer() && !contains(report.features, "huge");
}

}  // namespace skew

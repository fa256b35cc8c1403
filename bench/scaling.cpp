// How costs grow with the size of a case and of a report. The `per_item` column, for a node or a
// finding, should stay level.
#include <benchmark/benchmark.h>

#include "generator/generator.h"
#include "generator/menu.h"
#include "graph/support/algorithm.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "reports/campaign_reports.h"
#include "reports/merge.h"
#include "targets/builtin/builtin_target.h"
#include "targets/process/scratch_folder.h"

namespace skew {
namespace {

// The default profile's, with that many times its steps.
Menu menu_of_size(int64_t factor) {
  Profile profile = load_profile("default");
  profile.most_steps *= static_cast<int>(factor);
  return Menu(profile);
}

std::vector<Case> cases_of(const Menu& menu) {
  std::vector<Case> cases(200);
  for (size_t i = 0; i < cases.size(); ++i) {
    cases[i] = generate(1, i, {.menu = &menu}).test;
  }
  return cases;
}

void count_items(benchmark::State& state, const char* name, double items) {
  using benchmark::Counter;
  state.counters[name] = items;
  state.counters["per_item"] =
      Counter(items, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void count_nodes(benchmark::State& state, const std::vector<Case>& cases) {
  size_t nodes = 0;
  for (const Case& test : cases) {
    nodes += test.graph.nodes.size();
  }
  count_items(state, "nodes", static_cast<double>(nodes));
}

void generate_cases(benchmark::State& state) {
  const Menu menu = menu_of_size(state.range());
  std::vector<Case> cases;
  while (state.KeepRunning()) {
    cases = cases_of(menu);
  }
  count_nodes(state, cases);
}

// As `skew replay` does: from the text to the verdict.
void check_cases(benchmark::State& state) {
  const std::vector<Case> cases = cases_of(menu_of_size(state.range()));
  const std::vector<std::string> texts = mapped(cases, to_yaml);
  BuiltinTarget target;
  while (state.KeepRunning()) {
    for (const std::string& text : texts) {
      if (is_finding(check(target, read_case(text)).verdict)) {
        state.SkipWithError("a case fails");
      }
    }
  }
  count_nodes(state, cases);
}

// As `skew merge` does: from a campaign's folder to another, with all reports.
void report_findings(benchmark::State& state) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / "campaign";
  Summary summary{.versions = {{"torch", "any"}}, .timeline = {{0, 0}, {3600, 1000}}, .lanes = {0}};
  for (int64_t i = 0; i < state.range(); ++i) {
    const Case test = generate(1, i % 100).test;
    Finding finding = describe_finding(test, {.verdict = Verdict::value}, std::to_string(i), false);
    write_finding(folder / "findings" / finding.id, finding,
                  {{"case.yaml", to_yaml(test)}, {"repro.py", std::string(3000, '#')}});
    summary.findings.push_back(std::move(finding));
  }
  write_summary(folder, summary);
  while (state.KeepRunning()) {
    const ScratchFolder out(scratch.path());
    Merged merged = merge_campaigns({folder}, out.path());
    Memory::review(out.path(), merged.summary, merged.runs, false);
    write_summary(out.path(), merged.summary);
    write_reports(out.path(), merged.summary);
  }
  count_items(state, "findings", static_cast<double>(state.range()));
}

}  // namespace
}  // namespace skew

int main(int argc, char** argv) {
  skew::prepare_libtorch();
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("generate", skew::generate_cases)
      ->Arg(1)
      ->Arg(10)
      ->MinWarmUpTime(0.1);
  benchmark::RegisterBenchmark("check", skew::check_cases)->Arg(1)->Arg(10)->MinWarmUpTime(0.1);
  benchmark::RegisterBenchmark("report", skew::report_findings)->Arg(100)->Arg(1000);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}

// How costs grow with the size of a case and of a report. Each is for one node or one finding, and
// should stay level.
#include "base/algorithm.h"
#include "base/process/scratch_folder.h"
#include "bench/suite/suite.h"
#include "generator/generator.h"
#include "generator/menu.h"
#include "graph/yaml/case_file.h"
#include "oracle/reduce/reducer.h"
#include "reports/render/campaign_reports.h"
#include "reports/store/merge.h"
#include "targets/builtin/builtin_target.h"

namespace skew::bench {
namespace {

constexpr int64_t nodes_in_all = 4000;

// The default profile's, of about that many nodes on average, and with work in proportion.
std::vector<Case> cases_of_size(uint64_t seed, int64_t nodes) {
  Profile profile = load_profile("default");
  profile.most_steps = static_cast<int>(nodes * 13 / 10);
  profile.features[static_cast<size_t>(Feature::invalid)] = 0;  // It would end a case early.
  const Menu menu(profile);
  GeneratorOptions options{.menu = &menu};
  options.most_work *= nodes / 10;
  std::vector<Case> cases(nodes_in_all / nodes);
  for (size_t i = 0; i < cases.size(); ++i) {
    cases[i] = generate(seed, i, options).test;
  }
  return cases;
}

double per_node(benchmark::State& state, double seconds, const std::vector<Case>& cases) {
  double nodes = 0;
  for (const Case& test : cases) {
    nodes += static_cast<double>(test.graph.nodes.size());
  }
  state.counters["nodes"] = nodes / static_cast<double>(cases.size());
  return seconds / nodes;
}

double generate_cases(benchmark::State& state, uint64_t seed, int64_t nodes) {
  std::vector<Case> cases;
  const double seconds = cpu_seconds_of(state, [&] { cases = cases_of_size(seed, nodes); });
  return per_node(state, seconds, cases);
}

// As `skew replay` does: from the text, through the built-in compiler, to the verdict.
double compile_cases(benchmark::State& state, uint64_t seed, int64_t nodes) {
  const std::vector<Case> cases = cases_of_size(seed, nodes);
  const std::vector<std::string> texts = mapped(cases, to_yaml);
  BuiltinTarget target;
  const auto check_all = [&] {
    for (const std::string& text : texts) {
      if (is_finding(check(target, read_case(text)).verdict)) {
        throw std::runtime_error("a case fails:\n" + text);
      }
    }
  };
  return per_node(state, cpu_seconds_of(state, check_all), cases);
}

// The operator in the middle stands for the culprit, and every candidate gets a whole check.
double reduce_cases(benchmark::State& state, uint64_t seed, int64_t nodes) {
  const std::vector<Case> cases = cases_of_size(seed, nodes);
  BuiltinTarget target;
  const auto reduce_all = [&] {
    for (const Case& test : cases) {
      const std::vector<std::string> names = operator_names(test.graph);
      const auto still_fails = [&](const Case& candidate) {
        return check(target, candidate).verdict == Verdict::pass &&
               contains(operator_names(candidate.graph), names[names.size() / 2]);
      };
      if (!names.empty()) {
        reduce(test, {.still_fails = still_fails});
      }
    }
  };
  return per_node(state, cpu_seconds_of(state, reduce_all), cases);
}

// As `skew merge` does: from a campaign's folder to another, with all reports.
double report_findings(benchmark::State& state, int64_t count) {
  const ScratchFolder scratch;
  const std::filesystem::path folder = scratch.path() / "campaign";
  Summary summary{.versions = {{"torch", "any"}}, .timeline = {{0, 0}, {3600, 1000}}, .lanes = {0}};
  for (int64_t i = 0; i < count; ++i) {
    const Case test = generate(1, i % 100).test;
    Finding finding = describe_finding(test, {.verdict = Verdict::value}, std::to_string(i), {});
    write_finding(folder / "findings" / finding.id, finding,
                  {{"case.yaml", to_yaml(test)}, {"repro.py", std::string(3000, '#')}});
    summary.findings.push_back(std::move(finding));
  }
  write_summary(folder, summary);
  const auto report = [&] {
    const ScratchFolder out(scratch.path());
    Merged merged = merge_campaigns({folder}, out.path());
    Memory::review(out.path(), merged.summary, merged.runs, false);
    write_summary(out.path(), merged.summary);
    write_reports(out.path(), merged.summary);
  };
  return cpu_seconds_of(state, report) / static_cast<double>(count);
}

}  // namespace

void add_growth(const Setup& setup) {
  for (const auto& [name, measure] : {std::pair("generate", &generate_cases),
                                      {"compile", &compile_cases},
                                      {"reduce", &reduce_cases}}) {
    for (const int64_t nodes : {10, 100, 1000}) {
      add(formatted("growth/{}/{}", name, nodes),
          [run = measure, seed = setup.seed, nodes](benchmark::State& state) {
            return run(state, seed, nodes);
          });
    }
  }
  for (const int64_t count : {100, 1000}) {
    add(formatted("growth/report/{}", count),
        [count](benchmark::State& state) { return report_findings(state, count); });
  }
}

}  // namespace skew::bench

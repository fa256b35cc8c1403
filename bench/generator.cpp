// How fast the generator is, and how much more of the operators' pairs it reaches with steering.
#include <cstdio>
#include <ctime>
#include <map>
#include <set>

#include <CLI/CLI.hpp>

#include "base/algorithm.h"
#include "fuzz/campaign/case_source.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

struct Tally {
  std::map<std::string, uint64_t> nodes;  // By operator.
  std::set<std::pair<const Operator*, const Operator*>> pairs;
  double seconds = 0;

  void add(const Case& test) {
    std::map<std::string, const Operator*> producers;
    for (const Node& node : test.graph.nodes) {
      ++nodes[node.op->name];
      for (const std::string& operand : operand_names(node)) {
        if (const auto producer = producers.find(operand); producer != producers.end()) {
          pairs.emplace(producer->second, node.op);
        }
      }
      for (const std::string& result : node.results) {
        producers[result] = node.op;
      }
    }
  }
};

Tally measure(CaseSource& source, uint64_t seed, uint64_t count, bool steered) {
  Tally tally;
  for (uint64_t number = 0; number < count; ++number) {
    const std::clock_t start = std::clock();
    const Generated generated =
        steered ? source.draw(seed, number) : generate(seed, number, source.options());
    tally.seconds += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    source.lane_of(number).learn(generated.encounters, {}, false);
    tally.add(generated.test);
  }
  return tally;
}

void run(const std::string& target, const std::string& profile, uint64_t seed, uint64_t count) {
  CaseSource source({.target = target}, profile);
  std::printf("%-10s %16s %10s %14s  %s\n", "", "graphs per CPU-s", "operators", "distinct pairs",
              "rarest");
  for (const bool steered : {false, true}) {
    Tally tally = measure(source, seed, count, steered);
    std::vector<std::string> listed = generated_operators();
    std::ranges::stable_sort(listed, {},
                             [&](const std::string& name) { return tally.nodes[name]; });
    const auto reached =
        std::ranges::count_if(listed, [&](const auto& name) { return tally.nodes[name] > 0; });
    const std::string rarest = join(std::span(listed).first(5), ", ", [&](const std::string& name) {
      return formatted("{} {}", name, tally.nodes[name]);
    });
    std::printf("%-10s %16.0f %6zd/%zu %14zu  %s\n", steered ? "steered" : "unsteered",
                static_cast<double>(count) / tally.seconds, reached, listed.size(),
                tally.pairs.size(), rarest.c_str());
  }
}

}  // namespace
}  // namespace skew

int main(int argc, char** argv) try {
  std::string target = "inductor";
  std::string profile = "default";
  uint64_t seed = 1;
  uint64_t count = 20'000;
  CLI::App app("Measures the generator alone");
  app.add_option("--target", target, "Whose cases to generate");
  app.add_option("--profile", profile, "A name or a file");
  app.add_option("--seed", seed, "Decides the cases");
  app.add_option("--cases", count, "How many")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  skew::prepare_libtorch();
  skew::run(target, profile, seed, count);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}

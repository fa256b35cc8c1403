#include "generator/generator.h"

#include <map>
#include <set>

#include "generator/features.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "graph/yaml/case_file.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Generator, GivesTheSameCaseForTheSameSeed) {
  for (uint64_t i = 0; i < 100; ++i) {
    EXPECT_EQ(generate(3, i).test, generate(3, i).test);
    EXPECT_NE(to_yaml(generate(3, i).test), to_yaml(generate(4, i).test));
  }
}

TEST(Generator, MakesACaseOfAnyBytes) {
  Choices noise(5);
  for (size_t length = 0; length < 600; length += 3) {
    std::vector<uint8_t> bytes(length);
    std::ranges::generate(bytes, [&] { return noise.below(256); });
    Choices choices(bytes);
    const Case test = generate(choices).test;
    ASSERT_EQ(read_case(to_yaml(test)), test);
  }
}

TEST(Generator, ReachesEveryOperatorAndFamily) {
  constexpr int cases = 4000;
  std::set<std::string> operators;
  std::map<std::string, int> features;
  std::string all_text;
  for (int i = 0; i < cases; ++i) {
    const Generated generated = generate(1, i);
    const std::vector<std::string> names = operator_names(generated.test.graph);
    operators.insert(names.begin(), names.end());
    for (const std::string& feature : features_of(generated)) {
      ++features[feature];
    }
    all_text += to_yaml(generated.test);
  }
  const std::vector<std::string> listed = generated_operators();
  EXPECT_GT(std::erase_if(operators,
                          [&](const std::string& name) {
                            return name.ends_with('_') && !contains(listed, name);
                          }),
            30)
      << "in-place twins";
  EXPECT_THAT(operators, testing::ElementsAreArray(listed));
  EXPECT_GE(operators.size(), 60);
  for (const char* family : {"sdpa", "fft", "as_strided", "unbacked"}) {
    EXPECT_GE(features[family], cases / 10) << family;
  }
  EXPECT_GE(features["real_data"], cases * 4 / 10);
  for (const char* detail : {"attn_mask=", "is_causal=True", "scale=", "enable_gqa=True",
                             "dims: [unbacked", "size: [0", "size: [1,", "size: [17", "size: [64",
                             "// 4 * 4", "conj: true", "alias: x", "alias: null", "boundary()"}) {
    EXPECT_NE(all_text.find(detail), std::string::npos) << detail;
  }
}

TEST(Generator, KeepsCasesDefinedAndWithinTheirBounds) {
  const GeneratorOptions options{.most_elements = 256, .most_work = 3000};
  for (uint64_t i = 0; i < 1500; ++i) {
    const Case test = generate(2, i, options).test;
    int64_t written = 0;
    for (const Call& call : test.calls) {
      const CallAudit audit = audit_call(test, call);
      ASSERT_FALSE(audit.undefined || contains(audit.nodes, Quality::unspecified)) << to_yaml(test);
      for (size_t node = 0; node < audit.nodes.size(); ++node) {
        for (const std::string& name : test.graph.nodes[node].results) {
          const auto* tensor = audit.audit.scope().at(name).get<Tensor>();
          ASSERT_LE(tensor != nullptr ? tensor->numel() : 0, options.most_elements)
              << to_yaml(test);
          written += tensor != nullptr ? tensor->numel() : 0;
        }
      }
    }
    ASSERT_LE(written, options.most_work) << to_yaml(test);
  }
}

TEST(Generator, MakesChecksThatHoldOnSomeCallsOnly) {
  int mixed = 0;
  for (uint64_t i = 0; i < 1000; ++i) {
    std::set<std::string> endings;
    for (const Observation& seen : observe_eager(generate(6, i).test)) {
      endings.insert(seen.failure.value_or(Failure()).message);
    }
    mixed += endings.contains("") && endings.contains("a runtime check failed") ? 1 : 0;
  }
  EXPECT_GT(mixed, 30);
}

}  // namespace
}  // namespace skew::tests

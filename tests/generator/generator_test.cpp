#include "generator/generator.h"

#include <map>
#include <set>

#include "base/algorithm.h"
#include "generator/builder.h"
#include "graph/run/audit.h"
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
  constexpr int cases = 12000;
  std::set<std::string> operators;
  std::map<std::string, int> features;
  std::string all_text;
  for (int i = 0; i < cases; ++i) {
    const Generated generated = generate(1, i, {.autograd = true});
    const std::vector<std::string> names = operator_names(generated.test.graph);
    operators.insert(names.begin(), names.end());
    for (const std::string& feature : generated.features) {
      ++features[feature];
    }
    all_text += i < 3000 ? to_yaml(generated.test) : "";
  }
  std::vector<std::string> listed = generated_operators();
  std::erase(listed, "float8_mm");  // The test of a campaign on a GPU reaches it.
  const auto is_twin = [](const std::string& name) { return name.ends_with('_'); };
  for (const std::string& name : listed) {
    EXPECT_TRUE(operators.contains(name)) << name;
  }
  EXPECT_GE(std::ssize(listed) - std::ranges::count_if(listed, is_twin), 350);
  EXPECT_GE(std::ranges::count_if(operators, is_twin), 90);
  for (const char* feature :
       {"aliased_inputs", "changing_inputs", "empty", "gradients", "invalid", "large", "motifs",
        "no_grad", "out", "parameters", "scalar_arguments", "zero_dim"}) {
    EXPECT_GE(features[feature], cases / 200) << feature;
  }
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

TEST(Generator, KnowsEveryNameAfterTheLastCallHasRaised) {
  const Menu menu(read_profile("{format: 1, features: {invalid: 100}}", "erring"));
  const GeneratorOptions options{.menu = &menu};
  for (uint64_t seed = 0;; ++seed) {
    Choices choices(seed);
    Builder builder(choices, options);
    if (builder.call_count() != 2) {
      continue;
    }
    const Item* ones = builder.add("ones", {Expr::list(Exprs{1})});
    ASSERT_NE(ones, nullptr);
    builder.add("check", {Expr(Form::equal, {builder.symbol({2, 1}), 1})});  // Ends the first call.
    const Item* number = builder.add("item", {*ones});
    ASSERT_NE(number, nullptr);
    builder.add("view", {*ones, Expr::list(Exprs{5})});
    ASSERT_FALSE(builder.can_grow());
    EXPECT_TRUE(contains(builder.known_floats(), Expr(*number)));
    return;
  }
}

TEST(Generator, KeepsCasesDefinedAndWithinTheirBounds) {
  const Menu menu(read_profile("{format: 1, features: {large_sizes: 0}}", "small"));
  const GeneratorOptions options{
      .menu = &menu, .most_elements = 256, .most_work = 3000, .autograd = true};
  for (uint64_t i = 0; i < 1500; ++i) {
    const Case test = generate(2, i, options).test;
    int64_t written = 0;
    for (const Call& call : test.calls) {
      const CallAudit audit = audit_call(test, call);
      ASSERT_FALSE(audit.undefined) << to_yaml(test);
      for (size_t node = 0; node < audit.nodes.size(); ++node) {
        ASSERT_TRUE(audit.nodes[node] != Quality::unspecified ||
                    test.graph.nodes[node].op->traits.random)
            << to_yaml(test);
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

TEST(Generator, MakesAnInvalidCaseRaiseInOneOperatorWhoseResultIsAnOutput) {
  const Menu menu(load_profile("errors"));
  int invalid = 0;
  for (uint64_t i = 0; i < 1000; ++i) {
    const Case test = generate(7, i, {.menu = &menu}).test;
    std::set<const Node*> raising;
    for (const Call& call : test.calls) {
      const CallAudit audit = audit_call(test, call);
      if (audit.error && test.graph.nodes[audit.nodes.size()].op->kind != OperatorKind::check) {
        raising.insert(&test.graph.nodes[audit.nodes.size()]);
      }
    }
    ASSERT_LE(raising.size(), 1) << to_yaml(test);
    for (const Node* node : raising) {
      ++invalid;
      EXPECT_THAT(node->results, testing::IsSubsetOf(test.graph.outputs)) << to_yaml(test);
    }
  }
  EXPECT_GT(invalid, 400);
}

TEST(Generator, VariesAndSplicesTheCasesOfACorpus) {
  const std::vector corpus{
      make_case("x: {size: [n, 6]}, z: {size: [6], alias: x}",
                "e = tanh(x); add_(z, n); y = sum(e)", "calls: [{n: 2}, {n: 3}]"),
      make_case("x: {size: [3, 3]}", "y = linalg_det(x)")};
  std::map<std::string, int> seen;
  for (uint64_t i = 0; i < 500; ++i) {
    const Case test = generate(8, i, {.corpus = corpus}).test;
    ASSERT_EQ(read_case(to_yaml(test)), test);
    for (const Call& call : test.calls) {
      ASSERT_FALSE(audit_call(test, call).undefined) << to_yaml(test);
    }
    const std::vector<std::string> names = operator_names(test.graph);
    seen["kept"] += contains(names, "tanh") && contains(names, "add_") ? 1 : 0;
    seen["spliced"] += contains(names, "tanh") && contains(names, "linalg_det") ? 1 : 0;
    seen["resized"] += contains(names, "linalg_det") && !test.inputs.empty() &&
                               test.inputs[0].spec.size != Exprs{3, 3}
                           ? 1
                           : 0;
  }
  EXPECT_GT(seen["kept"], 100);
  EXPECT_GT(seen["spliced"], 20);
  EXPECT_GT(seen["resized"], 20);
}

TEST(Generator, SwapsAnOperatorOnlyForOneThatTakesItsNumber) {
  const std::vector corpus{
      make_case("x: {size: [3]}", "a = mul.Tensor(x, 127); y = mul.Tensor(a, 2)")};
  for (uint64_t i = 0; i < 300; ++i) {
    const Case test = generate(8, i, {.corpus = corpus}).test;
    ASSERT_EQ(read_case(to_yaml(test)), test);
  }
}

TEST(Generator, MakesChecksThatHoldOnSomeCallsOnly) {
  const Menu menu(load_profile("unbacked"));
  int mixed = 0;
  for (uint64_t i = 0; i < 1000; ++i) {
    std::set<std::string> endings;
    for (const Observation& seen : observe_eager(generate(6, i, {.menu = &menu}).test)) {
      endings.insert(seen.failure.value_or(Failure()).message);
    }
    mixed += endings.contains("") && endings.contains("a runtime check failed") ? 1 : 0;
  }
  EXPECT_GT(mixed, 30);
}

}  // namespace
}  // namespace skew::tests

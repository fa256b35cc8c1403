#include <map>

#include "base/algorithm.h"
#include "generator/generator.h"
#include "graph/yaml/case_file.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/structure.h"
#include "oracle/oracle.h"
#include "targets/torch/torch_target.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// Both sides are the same PyTorch, so nothing may differ: no stride, no element, no input's bit.
void expect_agreement(TorchTarget& python, const Case& test) {
  const Observations boxed = observe_eager(test);
  const Observations printed = python.run_eager(test);
  for (size_t call = 0; call < boxed.size(); ++call) {
    const std::optional<Outcome> difference = compare_structure(test, boxed[call], printed[call]);
    ASSERT_FALSE(difference) << difference.value_or(Outcome()).detail << "\n" << to_yaml(test);
    for (const Slot& slot : differing_slots(boxed[call], printed[call])) {
      ASSERT_THAT(unequal_elements(slot.in(boxed[call]), slot.in(printed[call]), true),
                  testing::IsEmpty())
          << slot.title_in(test) << "\n"
          << to_yaml(test);
    }
  }
}

TEST(PrintedPython, AgreesWithTheBoxedCallForEveryGeneratedOperatorAndSpelling) {
  TorchTarget python({.target = "eager"});
  std::map<std::string, int> runs;
  size_t turn = 0;
  // Generating is cheap beside Python, so most cases are only looked through for rare operators.
  for (uint64_t i = 0; i < 8000; ++i) {
    Case test = generate(51, i, {.autograd = true}).test;
    const auto is_rare = [&](const Node& node) { return runs[node.op->name] < 10; };
    if (i >= 500 && std::ranges::none_of(test.graph.nodes, is_rare)) {
      continue;
    }
    const auto spelling = static_cast<Spelling>(turn++ % spelling_names.names.size());
    for (Node& node : test.graph.nodes) {
      node.spelling = spelling;
      ++runs[node.op->name];
    }
    expect_agreement(python, test);
  }
  // Only a GPU's profile has it. Its kernel takes the multiples of 16.
  for (const int width : {3, 16, 17, 32, 48}) {
    expect_agreement(python, make_case(formatted("x: {{dtype: bfloat16, size: [16, {}], fill: "
                                                 "integers}}, s: {{size: [], values: [0.5]}}",
                                                 width),
                                       "y = float8_mm(x, x, s, s)"));
    ++runs["float8_mm"];
  }
  for (const std::string& name : generated_operators()) {
    EXPECT_GE(runs[name], 5) << name;
  }
}

// Python runs each construct as itself and each optimizer as torch.optim has it; C++ unrolls.
TEST(PrintedPython, AgreesWithTheUnrolledCallForEveryKindOfProgram) {
  struct Python : TorchTarget {
    using TorchTarget::TorchTarget;
    Observations run_eager(const Case& test) override { return observe_eager(test); }
    Observations run_compiled(const Case& test) override { return TorchTarget::run_eager(test); }
  } python(TorchSettings{.target = "eager"});
  for (const char* profile : {"state", "control", "training", "caches"}) {
    const Menu menu(load_profile(profile));
    for (uint64_t i = 0; i < 150; ++i) {
      const Case test =
          generate(52, i, {.menu = &menu, .autograd = true, .language = Language::python}).test;
      const Outcome outcome = check(python, test);
      EXPECT_EQ(outcome.verdict, Verdict::pass) << outcome.detail << "\n" << to_yaml(test);
      for (const std::string& note : outcome.notes) {
        EXPECT_THAT(note, testing::Not(HasSubstr("float64"))) << to_yaml(test);
      }
    }
  }
}

TEST(PrintedPython, MakesTheSameBitsForEveryFillAndDtype) {
  TorchTarget python({.target = "eager"});
  for (const std::string_view dtype : dtype_names.names) {
    for (const std::string_view fill :
         std::span(fill_names.names).first(static_cast<size_t>(Fill::values))) {
      const Case test =
          make_case(formatted("x: {{dtype: {}, size: [300], fill: {}, seed: -7}}", dtype, fill),
                    "y = alias(x)");
      EXPECT_TRUE(observe_eager(test)[0].inputs.at(0).bytes ==
                  python.run_eager(test)[0].inputs.at(0).bytes)
          << dtype << " " << fill;
    }
  }
}

TEST(PrintedPython, KeepsHomesWithAwkwardNamesApart) {
  TorchTarget python({.target = "eager"});
  expect_agreement(
      python,
      make_case(
          "get: {size: [2]}, __x: {size: [2], role: constant}, map: {size: [2], role: constant}",
          "p = mul(get, a); q = add(p, __x, alpha=a_class); r = add(q, map, alpha=a_list); "
          "branch(set); otherwise([r]); y = end([q])",
          "calls: [{a: 2, a_class: 3, a_list: 5, set: true}]\n"
          "homes: {get: buffer, a: class_attribute, a_class: attribute, set: key}"));
}

TEST(PrintedPython, RecomputesACheckpointInALoopFromThatTurnsValues) {
  TorchTarget python({.target = "eager"});
  expect_agreement(python, make_case("x: {size: [2], fill: quarters, requires_grad: true}",
                                     "i, h = loop(2, [x]); checkpoint(); a = add(h, i); "
                                     "b = mul(a, a); c = end([b]); y = end([c])",
                                     "calls: [{with: {backward: true}}]"));
}

TEST(PrintedPython, KeepsAliasesRolesAndAwkwardNamesApart) {
  TorchTarget python({.target = "eager"});
  expect_agreement(
      python,
      make_case("lambda: {size: [2, 3], role: parameter}, torch: {size: [3], alias: lambda, "
                "offset: 1, neg: true}, "
                "data: {dtype: complex64, size: [40], conj: true, role: constant}",
                "min = add(lambda, torch, alpha=in); user_kernel(min, value=2.5); y = sum(data)",
                "calls: [{in: 2}, {in: 0.5}]\noutputs: [min, y, torch]"));
}

}  // namespace
}  // namespace skew::tests

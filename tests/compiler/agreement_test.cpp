// Properties of the compiler on generated cases that are stricter than the oracle.
#include <map>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"
#include "fuzz/campaign/case_source.h"
#include "graph/value/strides.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

Case case_for_builtin(uint64_t seed, uint64_t number) {
  static const CaseSource source;
  return source.draw(seed, number).test;
}

// A wrong stride of a size-1 dimension is no finding, but can cause one further on, rarely enough
// to slip through a campaign.
TEST(Layouts, EqualEagersAtEveryNodeInEveryDimension) {
  BuiltinTarget target;
  for (uint64_t i = 0; i < 4000; ++i) {
    Case test = case_for_builtin(21, i);
    if (!is_straight(test)) {
      continue;
    }
    test.options.clear();
    std::vector<const Node*> producers;
    test.graph.outputs.clear();
    for (const Node& node : test.graph.nodes) {
      append(test.graph.outputs, node.results);
      producers.resize(test.graph.outputs.size(), &node);
    }
    const Observations eager = target.run_eager(test);
    const Observations compiled = target.run_compiled(test);
    for (size_t call = 0; call < eager.size(); ++call) {
      for (size_t k = 0; k < std::min(eager[call].outputs.size(), compiled[call].outputs.size());
           ++k) {
        const Snapshot& expected = eager[call].outputs[k];
        const Snapshot& actual = compiled[call].outputs[k];
        if (expected.size == actual.size && element_count(expected.size) > 0) {
          ASSERT_EQ(actual.stride, expected.stride) << to_text(*producers[k]) << "\n"
                                                    << to_yaml(test);
        }
      }
    }
  }
}

TEST(Backends, AgreeBitForBitIfReductionsKeepTheirOrder) {
  if (!is_built(Backend::llvm)) {
    GTEST_SKIP() << "this build has no LLVM";
  }
  BuiltinTarget interpreted;
  BuiltinTarget native({.backend = Backend::llvm, .reorder_reductions = false});
  for (uint64_t i = 0; i < 150; ++i) {
    const Case test = case_for_builtin(22, i);
    const Observations expected = interpreted.run_compiled(test);
    const Observations actual = native.run_compiled(test);
    for (size_t call = 0; call < expected.size(); ++call) {
      ASSERT_EQ(expected[call].outputs.size(), actual[call].outputs.size()) << to_yaml(test);
      for (size_t k = 0; k < expected[call].outputs.size(); ++k) {
        ASSERT_THAT(tests::reals(actual[call].outputs[k]),
                    testing::Pointwise(testing::NanSensitiveDoubleNear(0),
                                       tests::reals(expected[call].outputs[k])))
            << to_yaml(test);
      }
    }
  }
}

TEST(Rules, LowerMostGeneratedNodes) {
  size_t nodes = 0;
  size_t left_to_libtorch = 0;
  BuiltinTarget target({.dump = [&](std::string_view heading, std::string_view) {
    left_to_libtorch += heading == "on LibTorch" ? 1 : 0;
  }});
  for (uint64_t i = 0; i < 300; ++i) {
    Case test = case_for_builtin(23, i);
    test.options.clear();
    nodes += test.graph.nodes.size() * test.calls.size();
    target.run_compiled(test);
  }
  EXPECT_GT(left_to_libtorch, 0);
  EXPECT_LT(left_to_libtorch * 10, nodes);
}

TEST(Rules, LowerAtLeast120OperatorsToLoopsAndTheGeneratorMakesThem) {
  std::vector<std::string> lowered;
  for (const Operator* op : ruled_operators()) {
    if (rule_for(*op)->treatment <= Treatment::decomposed && !op->mutates() &&
        contains(generated_operators(), op->name)) {
      lowered.push_back(op->name);
    }
  }
  sort_unique(lowered);
  EXPECT_GE(lowered.size(), 120);
}

TEST(Families, EachProgramFailsWithItsFaults) {
  const std::map<std::string, std::vector<Fault>> families{
      {"user-kernel-unit-dim", {Fault::clone_unit_dim}},
      {"piece-boundary-strides",
       {Fault::piece_stale_strides, Fault::reshape_guards_unbacked, Fault::check_in_wrong_piece}},
      {"attention-then-fft", {Fault::fft_contiguous_strides}},
      {"unbacked-size-hints", {Fault::hint_one_sided}},
      {"unbacked-size-chains", {Fault::hint_not_transitive, Fault::hint_symbols_only}},
      {"combo-tiled-reduction", {Fault::combo_block_names}}};
  for (const auto& [name, faults] : families) {
    const Case test =
        load_case(formatted("{}/corpus/families/{}.yaml", tests::source_path(), name));
    BuiltinTarget sound;
    EXPECT_EQ(check(sound, test).verdict, Verdict::pass) << name;
    for (const Fault fault : faults) {
      EXPECT_TRUE(is_finding(verdict_with(fault, test))) << name << " with " << fault_names[fault];
    }
  }
}

TEST(Control, NestedLoopsEndAtTheLimitOfTheWholeCall) {
  BuiltinTarget target;
  const Case test = tests::make_case(
      "x: {size: [1]}",
      "i, a = loop(99999, [x]); j, b = loop(99999, [a]); c = end([b]); y = end([c])");
  EXPECT_EQ(check(target, test).verdict, Verdict::skipped);
}

TEST(Control, EveryTurnOfALoopRunsTheSameCode) {
  EXPECT_EQ(compilations_for(tests::make_case("x: {size: [4], fill: integers}",
                                              "i, a = loop(9, [x]); b = add(a, 1); y = end([b])")),
            1);
}

TEST(Faults, EachIsFoundByTheGeneratorAndGoneWithoutIt) {
  const CaseSource large({}, "large");
  for (const std::string_view name : fault_names.names) {
    if (name.starts_with("deep-")) {
      continue;  // They are made to be beyond so few cases, and DeepFaults shows each.
    }
    Settings settings;
    settings.faults.plant(fault_names.parse(name));
    BuiltinTarget faulty(settings);
    std::optional<Case> found;
    for (uint64_t i = 0; i < 30000 && !found; ++i) {
      Case test = name == "narrow-accumulator" ? large.draw(24, i).test : case_for_builtin(24, i);
      found =
          is_finding(check(faulty, test).verdict) ? std::optional(std::move(test)) : std::nullopt;
    }
    BuiltinTarget sound;
    EXPECT_TRUE(found && !is_finding(check(sound, *found).verdict)) << name;
  }
}

}  // namespace
}  // namespace skew::compiler

#include "targets/torch/torch_target.h"

#include <cmath>

#include <gtest/gtest.h>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "fuzz/campaign/promotion.h"
#include "generator/generator.h"
#include "oracle/poison.h"
#include "oracle/signature.h"
#include "targets/blame.h"
#include "tests/targets/torch/fixtures.h"

namespace skew::torch_tests {
namespace {

Outcome checked(const std::string& name, const Case& test) {
  TorchTarget target = target_named(name);
  return check(target, test);
}

std::string_view verdict_on(const std::string& name, const Case& test) {
  return verdict_names[checked(name, test).verdict];
}

std::string input_error_of(TorchTarget&& target) {
  try {
    target.facts();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(TorchTarget, SeesAnUnwrittenResultThoughFreshMemoryWouldBeRight) {
  const Case zeros = case_of({"z = new_zeros(x, [9000000])", "y = neg(z)"});
  EXPECT_EQ(verdict_on("wrong_backends:unwritten", zeros), "value");
}

TEST(TorchTarget, CatchesEachFaultOfAWrongBackend) {
  for (const Fault& fault : faults) {
    EXPECT_EQ(verdict_on("eager", fault.test()), "pass") << fault.backend;
    EXPECT_EQ(verdict_on(fault.target(), fault.test()), verdict_names[fault.verdict]);
  }
}

TEST(TorchTarget, PoisonReachesTheWorkersMemory) {
  TorchTarget target = target_named("eager");
  const auto fresh_element = [&](uint8_t fill) {
    const Poison poison(fill);
    return target.run_eager(case_of({"y = empty([4096])"}))[0].outputs.at(0).number(9).real();
  };
  EXPECT_TRUE(std::isnan(fresh_element(Poison::not_a_number)));
  EXPECT_NEAR(fresh_element(0x42), 48.5647, 1e-4);
}

TEST(TorchTarget, CatchesAHangAndGoesOn) {
  TorchSettings settings = settings_for("wrong_backends:hang");
  settings.timeout_seconds = 4;
  TorchTarget target(settings);
  EXPECT_EQ(check(target, case_of({"y = neg(x)"})).verdict, Verdict::hang);
  EXPECT_EQ(check(target, case_of({"y = abs(x)"})).verdict, Verdict::pass);
}

TEST(TorchTarget, ACrashInABatchCostsOneCase) {
  TorchTarget target = target_named("wrong_backends:crash");
  const std::array cases{case_of({"y = abs(x)"}), case_of({"y = neg(x)"}), case_of({"y = t(x)"})};
  target.prepare(cases);
  EXPECT_EQ(check(target, cases[0]).verdict, Verdict::pass);
  EXPECT_EQ(check(target, cases[1]).verdict, Verdict::crash);
  EXPECT_EQ(check(target, cases[2]).verdict, Verdict::pass);
}

TEST(TorchTarget, AStopInterruptsARunAndLeavesTheTargetUsable) {
  TorchTarget target = target_named("wrong_backends:hang");
  target.facts();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(1);
  target.interrupt_when([&] { return std::chrono::steady_clock::now() > deadline; });
  EXPECT_THROW(target.prepare(std::array{case_of({"y = neg(x)"})}), Interrupted);
  target.interrupt_when(nullptr);
  EXPECT_EQ(check(target, case_of({"y = abs(x)"})).verdict, Verdict::pass);
}

TEST(TorchTarget, IgnoresChatterOnStandardOutput) {
  EXPECT_EQ(verdict_on("wrong_backends:chatter", case_of({"y = neg(x)"})), "pass");
}

TEST(TorchTarget, DynamoAloneGivesNoFinding) {
  for (uint64_t index = 0; index < 15; ++index) {
    const Outcome outcome = checked("eager", generate(1, index).test);
    EXPECT_FALSE(is_finding(outcome.verdict)) << index << ": " << outcome.detail;
  }
}

TEST(TorchTarget, SeedsRandomOperatorsFromTheCase) {
  TorchTarget target = target_named("eager");
  Case test = case_of({"y = rand_like(x)"});
  const auto numbers = [&] { return target.run_eager(test).front().outputs.at(0).bytes; };
  const std::vector<std::byte> first = numbers();
  EXPECT_EQ(numbers(), first);
  ++test.seed;
  EXPECT_NE(numbers(), first);
}

TEST(TorchTarget, SeesAWriteToACapturedTensor) {
  Case test = case_of({"y = add_(x, n)"});
  test.inputs[0].role = Role::constant;
  TorchTarget target = target_named("aot_eager");
  const Observation seen = target.run_compiled(test).front();
  ASSERT_FALSE(seen.failure) << seen.failure.value_or(Failure()).message;
  EXPECT_EQ(seen.inputs.at(0).bytes, observe_eager(test).front().inputs.at(0).bytes);
}

TEST(TorchTarget, AProgramsOwnErrorIsRaised) {
  TorchTarget target = target_named("aot_eager");
  for (const Case& test : {case_of({"y = mm(x, x)"}), case_of({"check(1 > 2)", "y = abs(x)"})}) {
    const Failure failure =
        target.run_compiled(test).front().failure.value_or(Failure{Failure::Class::internal});
    EXPECT_EQ(failure.type, Failure::Class::raised) << failure.message;
  }
}

TEST(TorchTarget, ACaseThatRanEagerlyIsRefused) {
  EXPECT_EQ(verdict_on("eager", case_of({"boundary()"}, "x")), "refused");
  const Case broken = case_of({"y = abs(x)", "boundary()", "z = add(y, storage_offset(y))"}, "z");
  const Outcome outcome = checked("eager", broken);
  EXPECT_EQ(outcome.verdict, Verdict::refused);
  EXPECT_TRUE(outcome.cause.starts_with("it ran eagerly")) << outcome.cause;
}

TEST(TorchTarget, NamesWhatIsWrongWithThePythonOrTheBackend) {
  const ScratchFolder folder;
  const auto python_with = [&](const std::string& torch_source) {
    write_file(folder.path() / "torch.py", torch_source);
    write_file(folder.path() / "python",
               formatted("#!/bin/sh\nPYTHONPATH={} exec {} -B \"$@\"\n",
                         shell_word(folder.path().string()), shell_word(SKEW_PYTHON)));
    std::filesystem::permissions(folder.path() / "python", std::filesystem::perms::owner_all);
    return input_error_of(TorchTarget({.python = folder.path() / "python"}));
  };
  const auto expect_in = [](const std::string& message, std::string_view part) {
    EXPECT_NE(message.find(part), std::string::npos) << message;
  };
  expect_in(input_error_of(TorchTarget({.python = folder.path() / "none"})), "no such program");
  expect_in(python_with("raise ImportError('No module named torch')"), "No module named torch");
  expect_in(python_with("__version__ = '2.9.1+cpu'"), "has PyTorch 2.9.1+cpu");
  expect_in(input_error_of(target_named("inductr")), "did you mean 'inductor'");
  expect_in(input_error_of(target_named("wrong_backends:absent")), "cannot load the backend");
}

TEST(TorchTarget, InductorVectorisesAndNoticesAPlantedDifference) {
  TorchTarget target = target_named("inductor");
  const TargetFacts facts = target.facts();
  EXPECT_TRUE(facts.vectorised);
  EXPECT_TRUE(facts.pooled);
  EXPECT_EQ(facts.warnings, std::vector<std::string>());
  EXPECT_NO_THROW(target.prove());
}

TEST(TorchTarget, PooledBuildsGiveThePlainOnesVerdictsAndBits) {
  const std::vector<Case> cases{
      case_of({"y = exp(x)", "boundary()", "z = sum(y)"}, "z"),
      case_of({"user_kernel(x)", "m = nonzero(x)", "y = add(m, 1)"}),
      case_of({"i = mul(n, 9)", "j = view(i, [1])", "y = index_select(x, 0, j)"}),
      generate(1, 4).test};
  TorchTarget target = target_named("inductor");
  target.prepare(cases);
  for (const Case& test : cases) {
    const Observations eager = target.run_eager(test);
    const Observations pooled = target.run_compiled(test);
    const Observations plain = target.run_compiled(test);
    const Outcome outcome = judge(target, test, eager, pooled);
    EXPECT_NE(outcome.verdict, Verdict::refused) << outcome.cause;
    EXPECT_EQ(outcome.verdict, judge(target, test, eager, plain).verdict);
    for (size_t call = 0; call < pooled.size(); ++call) {
      EXPECT_EQ(mapped(pooled[call].outputs, &Snapshot::bytes),
                mapped(plain[call].outputs, &Snapshot::bytes));
    }
  }
}

TEST(TorchTarget, AKernelThatDoesNotBuildSpoilsOnlyItsOwnCase) {
  std::array cases{case_of({"y = relu(x)"}), case_of({"y = tanh(x)"})};
  cases[0].options["inductor.cpp.inject_relu_bug_TESTING_ONLY"] = "compile_error";
  TorchTarget target = target_named("inductor");
  target.prepare(cases);
  const Outcome broken = check(target, cases[0]);
  EXPECT_EQ(broken.verdict, Verdict::compile_error);
  EXPECT_TRUE(broken.cause.starts_with("C++ compile error")) << broken.cause;
  EXPECT_EQ(check(target, cases[1]).verdict, Verdict::pass);
}

TEST(TorchTarget, ScrutinyOfLayoutsBuildsKernelsOnlyWhereASizeNeedsThem) {
  TorchTarget quick(target_named("inductor"), "inductor", Scrutiny::layouts);
  const auto verdict_with_broken_relu = [&](Case test) {
    test.options["inductor.cpp.inject_relu_bug_TESTING_ONLY"] = "compile_error";
    return check(quick, test).verdict;
  };
  EXPECT_EQ(verdict_with_broken_relu(case_of({"y = relu(x)"})), Verdict::pass);
  EXPECT_EQ(verdict_with_broken_relu(case_of({"r = relu(x)", "y = nonzero(r)"})),
            Verdict::compile_error);
}

TEST(TorchTarget, ScalarScrutinyMissesWhatOnlyVectorCodeGetsWrong) {
  TorchSettings settings = settings_for("inductor");
  settings.prelude =
      "from torch._inductor.codegen.cpp import CppVecOverrides\n"
      "CppVecOverrides.neg = staticmethod(lambda x: f'{x}')\n";
  TorchTarget whole(settings);
  TorchTarget scalar(whole, "inductor", Scrutiny::scalar);
  const std::array cases{case_of({"y = neg(x)"})};
  for (const auto& [target, verdict] :
       {std::pair(&scalar, Verdict::pass), {&whole, Verdict::value}}) {
    target->prepare(cases);
    EXPECT_EQ(check(*target, cases[0]).verdict, verdict);
  }
}

TEST(TorchTarget, CreditsBranchesAndRulesToTheFirstCaseThatReachesThem) {
  TorchTarget whole(settings_for("inductor"));
  TorchTarget quick(whole, "inductor", Scrutiny::layouts);
  whole.facts();
  whole.worker().take_reach();
  Case test = case_of({"s = silu(x)", "p = permute(s, [1, 0])", "y = permute(p, [1, 0])"});
  for (const char* title : {"first", "second"}) {
    test.title = title;
    EXPECT_EQ(check(quick, test).verdict, Verdict::pass);
  }
  ReachNews news = whole.worker().take_reach();
  Reach& first = news.by_title["first"];
  EXPECT_GT(first.branches["_inductor/scheduler.py"].size(), 100);
  EXPECT_GT(first.branch_count(), 10 * news.by_title["second"].branch_count());
  for (const auto& [kind, name] : {std::pair("decompositions", "aten.silu"),
                                   {"lowerings", "aten.exp"},
                                   {"patterns", "pointless_permute_pair"}}) {
    EXPECT_THAT(first.rules[kind], testing::Contains(name));
    EXPECT_THAT(news.atlas.rules[kind], testing::Contains(name));
  }
}

TEST(TorchTarget, PassesOnInductorsOptionsAlone) {
  Case test = case_of({"y = t(x)"});
  test.options = {{"fusion", false}};
  EXPECT_EQ(verdict_on("inductor", test), "pass");
  test.options["inductor.no_such_option"] = true;
  EXPECT_NE(checked("inductor", test).cause.find("no_such_option"), std::string::npos);
}

TEST(TorchTarget, PiecewiseCarriesAnUnbackedSizeAcrossABoundary) {
  EXPECT_EQ(verdict_on("piecewise", case_of({"k = sum(n)", "u = item(k)", "check(u >= 0)",
                                             "a = ones([u, 2])", "boundary()", "y = mul(a, 2)"})),
            "pass");
}

TEST(TorchTarget, AotiConcatenatesUnbackedSizesThatACheckTies) {
  const Case test =
      case_of({"u = item(n)", "check(u >= 0)", "a = ones([u + 1, 2])", "k = add(n, 1)",
               "v = item(k)", "check(v == u + 1)", "b = zeros([v, 3])", "y = cat([a, b], 1)"},
              "y, u");
  TorchTarget target = target_named("aoti");
  target.prepare({&test, 1});
  const Outcome outcome = check(target, test);
  EXPECT_EQ(outcome.verdict, Verdict::pass) << outcome.detail << outcome.cause;
}

TEST(TorchTarget, AotiAndPiecewiseShowAFaultPlantedInInductor) {
  for (const char* name : {"aoti", "piecewise"}) {
    // In the second piece, where a backend that compiled only the first would miss it.
    Case test = name == std::string_view("aoti")
                    ? case_of({"y = relu(x)"})
                    : case_of({"a = neg(x)", "boundary()", "y = relu(a)"});
    test.options["inductor.cpp.inject_relu_bug_TESTING_ONLY"] = "accuracy";
    TorchTarget target = target_named(name);
    EXPECT_EQ(check(target, test).verdict, Verdict::value) << name;
  }
}

TEST(TorchTarget, MetaReportsAPredictionForEveryResult) {
  TorchTarget target = target_named("meta");
  const Case test = case_of({"v = t(x)", "a, b = max(v, 0)", "m = nonzero(a)", "y = sum(m)"});
  const std::vector<Prediction> predictions = target.run_compiled(test).front().predictions;
  EXPECT_EQ(mapped(predictions, &Prediction::name), (std::vector<std::string>{"v", "a", "b", "y"}));
  EXPECT_EQ(predictions.at(0).predicted.stride, (Ints{1, 16}));
}

TEST(TorchFunnel, BlamesTheCheapestStageThatFails) {
  TorchTarget wrong = target_named("wrong_backends:wrong_value");
  const Case negation = case_of({"y = neg(x)"});
  EXPECT_EQ(blame_stage({wrong.settings().target}, wrong, negation, check(wrong, negation))
                .cheapest.target,
            wrong.settings().target);

  const Case untraceable = case_of({"boundary()"}, "x");
  TorchTarget late = target_named("aot_eager_decomp_partition");
  const Blame blame =
      blame_stage({late.settings().target}, late, untraceable, check(late, untraceable));
  EXPECT_EQ(blame.outcome.stage, "dynamo");
  EXPECT_EQ(blame.cheapest.target, "eager");
}

TEST(TorchFunnel, PromotionFeedsTheMispredictedResultToConsumers) {
  const Outcome hit{.verdict = Verdict::stride,
                    .focus = {.aspect = Focus::Aspect::prediction, .result = "f"}};
  const Case promoted = relying_on_prediction(transposed_fft(), hit).value_or(Case());
  EXPECT_EQ(operator_names(promoted.graph),
            (std::vector<std::string>{"transpose", "fft_fft", "mul", "as_strided"}));
  EXPECT_FALSE(contains(promoted.graph.outputs, "f"));
  EXPECT_FALSE(relying_on_prediction(transposed_fft(), Outcome()));
}

TEST(TorchFunnel, AMetaHitOnAnFftBecomesALayoutAssertOnPyTorch210) {
  const char* python = std::getenv("SKEW_OTHER_PYTHON");
  if (python == nullptr) {
    GTEST_SKIP() << "SKEW_OTHER_PYTHON does not name a Python with PyTorch 2.10";
  }
  TorchTarget meta({.target = "meta", .python = python});
  const Outcome hit = check(meta, transposed_fft());
  ASSERT_EQ(hit.verdict, Verdict::stride) << "on PyTorch " << meta.facts().torch_version;
  const Case promoted = relying_on_prediction(transposed_fft(), hit).value_or(Case());
  TorchTarget inductor(meta, "inductor");
  const Outcome outcome = check(inductor, promoted);
  EXPECT_EQ(outcome.verdict, Verdict::layout_assert);
  EXPECT_NE(normalised_message(outcome.cause).find("_fft_r2c"), std::string::npos) << outcome.cause;
  EXPECT_EQ(blame_stage({"inductor"}, inductor, promoted, outcome).cheapest.target, "inductor");
}

}  // namespace
}  // namespace skew::torch_tests

#include "fuzz/campaign/guide.h"

#include "base/files.h"
#include "graph/yaml/case_file.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

Lesson lesson_of(const std::string& op, const Advice& advice, std::set<uint32_t> branches) {
  const Case test = make_case("x: {size: [3]}", formatted("y = {}(x)", op));
  return {to_yaml(test), promises_of({test}, advice), {{{"ir.py", std::move(branches)}}}};
}

TEST(Guide, ExpectsMostOfWhatIsUntriedAndThenOfWhatHasPaid) {
  CompilerCoverage coverage;
  coverage.learn({"1"}, {lesson_of("sin", {}, {1, 2, 3}), lesson_of("cos", {}, {2, 3})});
  const auto promise_of = [&](const std::string& op) {
    return lesson_of(op, coverage.advice, {}).traits.at(op);
  };
  EXPECT_GT(promise_of("tan"), promise_of("sin"));
  EXPECT_GT(promise_of("sin"), promise_of("cos"));
  EXPECT_THAT(coverage.advice.cases, ElementsAre(HasSubstr("sin(")));
}

TEST(Guide, KeepsOnlyTheCasesForAnotherVersion) {
  CompilerCoverage old;
  old.learn({"1"}, {lesson_of("sin", {}, {1, 2})});
  CompilerCoverage current = old;
  current.learn({"2"}, {lesson_of("cos", {}, {1})});
  current.time = old.time + 1;
  EXPECT_FALSE(current.advice.traits.contains("sin"));
  for (auto [first, second] : {std::pair(old, current), {current, old}}) {
    first.absorb(second);
    EXPECT_EQ(first.atlas.version, "2");
    EXPECT_EQ(first.reach.branch_count(), 1);
    EXPECT_EQ(first.advice.cases.size(), 2);
  }
}

TEST(Guide, JoinsWhatFoldersHaveReachedHoweverOften) {
  const Scratch scratch;
  for (const auto& [op, branch] : {std::pair("sin", 1U), {"cos", 2U}}) {
    CompilerCoverage coverage;
    coverage.learn({"1"}, {lesson_of(op, {}, {0, branch})});
    make_output_folder(scratch / op);
    write_coverages(scratch / op, {{"mine", coverage}});
  }
  for (const char* op : {"sin", "cos", "sin"}) {
    absorb_coverages(scratch / op, scratch / "");
  }
  const CompilerCoverage all = read_coverages(scratch / "").at("mine");
  EXPECT_EQ(all.reach.branch_count(), 3);
  EXPECT_EQ(all.advice.cases.size(), 2);
  EXPECT_EQ(all.advice.traits.at("sin").cases, 1);

  write_file(scratch / coverage_name, R"({"format": 2})");
  EXPECT_THAT(input_error_of([&] { read_coverages(scratch / ""); }),
              HasSubstr("reads format 1, not 2"));
}

TEST(TorchCommands, AGuidedCampaignGoesOnFromTheLastNightsCoverage) {
  const Scratch scratch;
  const auto night = [&](const char* out, int seed) {
    const auto result = scratch.shell(
        formatted("skew fuzz --target eager --engine coverage --profile reductions --cases 8 "
                  "--jobs 1 --seed {} --history history --out {}",
                  seed, out));
    EXPECT_THAT(result.out, HasSubstr("reached of eager on cpu: ")) << result.errors;
    return read_coverages(scratch / out)["eager on cpu"];
  };
  const CompilerCoverage first = night("first", 1);
  EXPECT_GT(first.reach.branch_count(), 1000);
  EXPECT_THAT(read_file(scratch / "first/report.html"),
              AllOf(HasSubstr("_dynamo/guards.py"), HasSubstr("lowerings that never fired")));

  const CompilerCoverage second = night("second", 2);
  EXPECT_EQ(second.inherited, first.reach.branch_count());
  EXPECT_GT(second.reach.branch_count(), second.inherited);
  EXPECT_THAT(second.advice.cases, testing::IsSupersetOf(first.advice.cases));
  EXPECT_EQ(read_coverages(scratch / "history")["eager on cpu"].reach.branches,
            second.reach.branches);
}

}  // namespace
}  // namespace skew::tests

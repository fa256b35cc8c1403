#include "fuzz/libfuzzer/mutator.h"

#include <memory>

#include "base/algorithm.h"
#include "fuzz/libfuzzer/graph_target.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

size_t records_shared(Bytes script, Bytes other) {
  const auto theirs = mapped(records_of(other), hash_of);
  return std::ranges::count_if(records_of(script),
                               [&](Bytes record) { return contains(theirs, hash_of(record)); });
}

TEST(Script, GivesEachStepItsOwnRecord) {
  const auto answers = [](const Script& script) {
    Choices choices(script);
    std::vector<size_t> all{choices.below(1000)};
    while (choices.next_step()) {
      all.push_back(choices.below(1000));
    }
    return all;
  };
  const std::vector<size_t> before = answers({2, 7, 8, 1, 9, 200, 5, 6});
  ASSERT_EQ(before.size(), 3) << "the last record may be cut short";
  EXPECT_THAT(answers({2, 7, 8, 1, 10, 200, 5, 6}),
              ElementsAre(before[0], testing::Ne(before[1]), before[2]));
}

TEST(Script, AQuestionThatComesBetweenMovesNoOtherAnswer) {
  const Script script = random_script(1);
  Choices plain(script);
  Choices interrupted(script);
  for (size_t bound = 1000; bound < 1004; ++bound) {
    interrupted.percent(30);
    EXPECT_EQ(plain.below(bound), interrupted.below(bound));
  }
}

TEST(Script, ASlotCanInsistOnWhatIsRareButNotOnWhatNeverIs) {
  const Script script{5, 1, 2, 3, 4, insisting};
  Choices choices(script);
  EXPECT_TRUE(choices.percent(1) && choices.percent(1));
  EXPECT_FALSE(choices.percent(0));
}

TEST(Frontier, OffersTheShortestScriptForTheEdgeThatIsTakenLeast) {
  Frontier frontier;
  const auto rarest = [&] {
    const Bytes script = frontier.rarest();
    return Script(script.begin(), script.end());
  };
  EXPECT_TRUE(rarest().empty());
  frontier.note(Script{1, 1, 1}, Script{1, 1, 0});
  frontier.note(Script{2, 2}, Script{9, 1, 0});
  frontier.note(Script{3}, Script{1, 0, 0});
  frontier.note({}, Script{1, 0, 1});
  EXPECT_THAT(rarest(), ElementsAre(2, 2));
  EXPECT_THAT(rarest(), ElementsAre(2, 2));
  EXPECT_THAT(rarest(), ElementsAre(3)) << "by now the other edge has had as much effort";
}

TEST(Script, AStepAtTheEndLeavesTheNodesBeforeIt) {
  int grown = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Script whole = random_script(seed);
    const Bytes shorter = Bytes(whole).first(whole.size() - records_of(whole).back().size() - 1);
    const auto operators_of = [](Bytes script) {
      Choices choices(script);
      return operator_names(generate(choices).test.graph);
    };
    const auto before = operators_of(shorter);
    auto after = operators_of(whole);
    grown += after.size() > before.size() ? 1 : 0;
    after.resize(before.size());
    EXPECT_TRUE(records_of(shorter).size() == 1 || after == before) << seed;
  }
  EXPECT_GT(grown, 25);
}

TEST(Mutator, MostlyChangesTheCaseAndAtMostOneStep) {
  const auto mutator = std::make_unique<Mutator>();
  int changed = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Script parent = random_script(seed);
    Choices choices(parent);
    const Case before = generate(choices).test;
    mutator->observe(parent, choices);
    const Script child = mutator->mutate(parent, longest_script, mix(seed));
    EXPECT_GE(records_shared(child, parent) + 1, records_of(child).size());
    Choices again(child);
    changed += generate(again).test != before ? 1 : 0;
  }
  EXPECT_GT(changed, 130);
}

TEST(Mutator, CrossesWholeStepsOfBothParents) {
  const auto mutator = std::make_unique<Mutator>();
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const Script first = random_script(2 * seed);
    const Script second = random_script((2 * seed) + 1);
    const Script child = mutator->cross(first, second, longest_script, seed);
    EXPECT_GE(records_shared(child, first), 1);
    EXPECT_GE(records_shared(child, second), 1);
    EXPECT_EQ(records_shared(child, first) + records_shared(child, second),
              records_of(child).size());
  }
}

TEST(Mutator, TakesAnyBytesAndKeepsToTheLimit) {
  const auto mutator = std::make_unique<Mutator>();
  Choices noise(3);
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Script bytes(noise.below(700));
    std::ranges::generate(bytes, [&] { return noise.below(noise.pick({3, 256})); });
    const size_t limit = noise.below(800);
    ASSERT_LE(mutator->mutate(bytes, limit, seed).size(), limit);
    ASSERT_LE(mutator->cross(random_script(seed), bytes, limit, seed).size(), limit);
  }
}

}  // namespace
}  // namespace skew::tests

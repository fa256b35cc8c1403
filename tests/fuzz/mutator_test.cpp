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
  const Script script{2, 7, 8, 1, 9, 200, 5, 6};
  Choices choices(script);
  EXPECT_EQ(choices.below(256), 7);
  ASSERT_TRUE(choices.next_step());
  EXPECT_EQ(choices.below(256), 9);
  EXPECT_EQ(choices.below(256), 0) << "an exhausted record does not run into the next";
  ASSERT_TRUE(choices.next_step());
  EXPECT_EQ(choices.below(65536), (5 * 256) + 6) << "the last record may be cut short";
  EXPECT_FALSE(choices.next_step());
  choices.end_steps();
  EXPECT_EQ(choices.below(256), 8);
}

TEST(Script, AStepAtTheEndLeavesTheNodesBeforeIt) {
  int grown = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const Script whole = random_script(seed);
    const Bytes shorter = Bytes(whole).first(whole.size() - records_of(whole).back().size() - 1);
    const auto before = operator_names(scripted_case(shorter).test.graph);
    auto after = operator_names(scripted_case(whole).test.graph);
    grown += after.size() > before.size() ? 1 : 0;
    after.resize(before.size());
    EXPECT_TRUE(records_of(shorter).size() == 1 || after == before) << seed;
  }
  EXPECT_GT(grown, 25);
}

TEST(Mutator, MostlyKeepsAllStepsButOneAndChangesTheCase) {
  const auto mutator = std::make_unique<Mutator>();
  int close = 0;
  int changed = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Script parent = random_script(seed);
    Choices choices(parent);
    const Case before = generate(choices).test;
    mutator->observe(parent, choices);
    const Script child = mutator->mutate(parent, longest_script, mix(seed));
    close += records_shared(parent, child) + 1 >= records_of(parent).size() ? 1 : 0;
    Choices again(child);
    changed += generate(again).test != before ? 1 : 0;
  }
  EXPECT_GT(close, 150);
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

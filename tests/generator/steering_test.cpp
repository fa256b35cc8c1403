#include "generator/steering.h"

#include "base/algorithm.h"
#include "generator/generator.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Steering, GivesEachEncounterToOneLaneOnce) {
  std::vector<Steering> lanes{{0, 3}, {1, 3}, {2, 3}};
  for (uint64_t hash = 0; hash < 300; ++hash) {
    int wanting = 0;
    for (Steering& lane : lanes) {
      if (const std::optional<Steering::Encounter> encounter = lane.wanted(hash)) {
        ++wanting;
        lane.learn({&*encounter, 1}, {}, false);
        EXPECT_FALSE(lane.wanted(hash));
      }
    }
    EXPECT_EQ(wanting, 1) << hash;
  }
}

TEST(Steering, ShunsAnOperatorThatKeepsFailingAndForgivesItsCompanions) {
  const Menu menu(read_profile("{format: 1, groups: {special: 1}}", "special"));
  const auto cases_with_it = [&](const Steering& lane) {
    int count = 0;
    for (uint64_t i = 0; i < 300; ++i) {
      const Case test = generate(1, i, {.menu = &menu, .steering = &lane}).test;
      count += contains(operator_names(test.graph), "lgamma") ? 1 : 0;
    }
    return count;
  };
  Steering lane(0, 256);
  const int before = cases_with_it(lane);
  for (int i = 0; i < 3; ++i) {
    lane.learn({}, std::vector<std::string>{"abs", "lgamma"}, true);
  }
  lane.learn({}, std::vector<std::string>{"abs"}, false);
  EXPECT_EQ(lane.trust_in("abs"), 100);
  EXPECT_LT(cases_with_it(lane), before / 3);
}

TEST(Steering, IsTheSameAfterItsText) {
  Steering lane(5, 256);
  lane.learn(std::vector<Steering::Encounter>{0, 7, 2047}, std::vector<std::string>{"add", "mm"},
             true);
  lane.learn({}, std::vector<std::string>{"mm"}, true);
  Steering restored(5, 256);
  restored.restore(lane.to_text());
  EXPECT_EQ(restored.trust_in("mm"), 25);
  for (uint64_t place = 0; place < 2048; ++place) {
    EXPECT_EQ(restored.wanted((place * 256) + 5), lane.wanted((place * 256) + 5));
  }
  EXPECT_THAT(input_error_of([&] { restored.restore("xyz"); }), HasSubstr("damaged"));
}

}  // namespace
}  // namespace skew::tests

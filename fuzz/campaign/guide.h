// Steers a campaign by the coverage of the compiler under test.
//
// A compilation takes a thousand times as long as generating a case. So a worker draws many
// candidates for each number, new ones and mutants of the cases that reached something, and checks
// the one that promises the most for its cost.
#pragma once

#include <functional>

#include "base/process/channel.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/case_source.h"
#include "reports/store/coverage.h"

namespace skew {

// Its traits, such as an operator in a dtype or an option's value, each with the gain that it
// promises: much if it is untried or has paid, and less with each case that has had it.
std::map<std::string, double> promises_of(const Generated& generated, const Advice& advice);

// A worker's side.
class Guide {
 public:
  Guide(const Selection& selection, Target& target, const CaseSource& source, Channel& parent)
      : selection_(selection), target_(target), source_(source), parent_(parent) {}

  // `drawn` is what an unguided campaign would check.
  Generated choose(Generated drawn, uint64_t seed, uint64_t number,
                   const BeforeRunning& before_running);
  // For each case that is going to be checked.
  void expect(const Generated& generated);

  bool has_much_to_tell() const;
  // Tells the parent what the expected cases have reached, and hears what all jobs have learnt.
  void confer();

 private:
  const Selection& selection_;
  Target& target_;
  const CaseSource& source_;
  Channel& parent_;
  Advice advice_;
  std::vector<Case> donors_;
  std::map<std::string, Lesson> expected_;  // By title.
};

// The parent's side. It keeps the coverage in the campaign's folder, starting from the history's.
class CoverageKeeper {
 public:
  explicit CoverageKeeper(const Campaign& campaign);

  static bool is_for_it(const Json& message) { return message.contains("lessons"); }
  Json answer(const Json& message);

 private:
  std::filesystem::path folder_;
  std::string name_;
  Coverages coverages_;
  Choices dice_{0};
};

}  // namespace skew

// How much of a compiler's own code cases have reached.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace skew {

// By kind, such as "lowerings".
using RuleNames = std::map<std::string, std::set<std::string>>;

struct Reach {
  std::map<std::string, std::set<uint32_t>> branches;  // By file.
  RuleNames rules;                                     // Those that fired.

  uint64_t branch_count() const;
  // Returns how many of the branches and rules are new to it.
  uint64_t add(const Reach& more);
};

// All that there is to reach.
struct Atlas {
  std::string version;  // The branches' numbers hold for this one alone.
  std::map<std::string, uint64_t> branch_counts;
  RuleNames rules;
};

// What a target has reached since it was last asked, by the title of the case that came first.
struct ReachNews {
  Atlas atlas;
  std::map<std::string, Reach> by_title;
};

}  // namespace skew

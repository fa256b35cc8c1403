// The rules that a profile lets the generator draw from, each with its operator and its weight.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "generator/profile.h"

namespace skew {

struct Operator;
struct Rule;

class Menu {
 public:
  // Where a rule's result goes.
  enum class Manner : uint8_t { fresh, in_place, out };

  struct Entry {
    const Rule* rule = nullptr;
    const Operator* op = nullptr;  // The rule's, or its in-place twin.
    Manner manner = Manner::fresh;
    uint64_t key = 0;    // Of the operator and the manner, the same in every process.
    int64_t weight = 0;  // Above 0.
  };
  struct Group {
    std::string_view name;
    std::vector<Entry> entries;
    int64_t weight = 0;  // Of them all.
  };
  struct Share {
    double percent = 0;
    std::shared_ptr<const Menu> menu;
  };

  // `favour` gives a further factor on each operator's weight.
  explicit Menu(Profile profile, const std::function<double(const Operator&)>& favour = nullptr);

  const Profile& profile() const { return profile_; }
  const std::vector<Group>& groups() const { return groups_; }
  // Those of the profile's shares. Its factors on operators hold there too.
  const std::vector<Share>& shares() const { return shares_; }
  // Of the entries.
  int64_t mean_weight() const { return mean_weight_; }
  // Whether some of its cases may have regions, state or steps.
  bool gives_programs() const;
  // Itself or its in-place twin, here or in a share.
  bool draws(std::string_view name) const;
  bool rules_out(const Operator& op) const;

 private:
  double factor_on(const Operator& op) const;

  Profile profile_;
  std::vector<Group> groups_;
  std::vector<Share> shares_;
  int64_t mean_weight_ = 1;
};

// Of the default profile.
const Menu& default_menu();

std::vector<std::string> group_names();

// The operators that rules are for, sorted. Many also come as their in-place twins.
std::vector<std::string> generated_operators();

}  // namespace skew

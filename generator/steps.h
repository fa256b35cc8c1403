// Draws rules from the menu, and lets them propose.
#pragma once

#include <vector>

#include "generator/builder.h"

namespace skew {

class Stepper {
 public:
  // Each case weighs the groups anew, so that some are all views and others all arithmetic.
  explicit Stepper(Builder& builder);

  // Returns whether the graph has grown.
  bool step();
  bool step(const Menu::Entry& entry, bool on_latest);
  const Menu::Entry& draw();
  // Gives up after a few tries for each.
  void take_steps(int64_t count);

  const std::vector<Steering::Encounter>& encounters() const { return encounters_; }

 private:
  const Menu::Entry* seek_encounter();

  Builder& builder_;
  Choices& choices_;
  const std::vector<Menu::Group>& groups_;
  const Steering* steering_;
  Ints weights_;  // For each group.
  int64_t total_weight_ = 0;
  std::vector<Steering::Encounter> encounters_;
};

}  // namespace skew

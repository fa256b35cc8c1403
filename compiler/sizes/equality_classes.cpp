#include "compiler/sizes/equality_classes.h"

#include <algorithm>

namespace skew::compiler {

size_t EqualityClasses::entry_of(const Size& size) {
  const size_t entry = std::ranges::find(members_, size) - members_.begin();
  if (entry == members_.size()) {
    members_.push_back(size);
    parents_.push_back(entry);
  }
  return entry;
}

// A parent always ranks above its child, so there is no cycle.
size_t EqualityClasses::root_of(size_t entry) const {
  while (parents_[entry] != entry) {
    entry = parents_[entry];
  }
  return entry;
}

void EqualityClasses::join(const Size& left, const Size& right) {
  const bool left_is_bare = bare_symbol(left).has_value();
  const bool right_is_bare = bare_symbol(right).has_value();
  if ((faults_[Fault::hint_one_sided] && right_is_bare && !left_is_bare) ||
      (faults_[Fault::hint_symbols_only] && !right_is_bare && !left_is_bare)) {
    return;
  }
  const auto link_of = [&](const Size& size) {
    return faults_[Fault::hint_not_transitive] ? entry_of(size) : root_of(entry_of(size));
  };
  const auto rank_of = [&](size_t entry) { return std::pair(bare_symbol(members_[entry]), entry); };
  const size_t first = link_of(left);
  const size_t second = link_of(right);
  const auto [child, parent] = std::ranges::minmax(first, second, {}, rank_of);
  parents_[child] = parent;
}

std::vector<Sizes> EqualityClasses::classes() const {
  std::vector<Sizes> all;
  std::vector<size_t> roots;
  for (size_t entry = 0; entry < members_.size(); ++entry) {
    const size_t root = root_of(entry);
    const size_t position = std::ranges::find(roots, root) - roots.begin();
    if (position == roots.size()) {
      roots.push_back(root);
      all.push_back({members_[root]});
    }
    if (entry != root) {
      all[position].push_back(members_[entry]);
    }
  }
  std::erase_if(all, [](const Sizes& members) { return members.size() < 2; });
  return all;
}

}  // namespace skew::compiler

#include "oracle/reach.h"

namespace skew {
namespace {

template <typename Sets>
uint64_t add_each(Sets& sets, const Sets& more) {
  uint64_t added = 0;
  for (const auto& [name, items] : more) {
    auto& set = sets[name];
    added -= set.size();
    set.insert(items.begin(), items.end());
    added += set.size();
  }
  return added;
}

}  // namespace

uint64_t Reach::branch_count() const {
  uint64_t count = 0;
  for (const auto& [file, numbers] : branches) {
    count += numbers.size();
  }
  return count;
}

uint64_t Reach::add(const Reach& more) {
  return add_each(branches, more.branches) + add_each(rules, more.rules);
}

}  // namespace skew

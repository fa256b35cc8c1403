#include "reports/store/variants.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew {
namespace {

// Those that were recognised before they were reduced may all be the same.
bool has_room(const Finding& head, const FindingVariant& variant) {
  constexpr std::ptrdiff_t most_reduced = 50;
  constexpr std::ptrdiff_t most_unreduced = 5;
  return std::ranges::count(head.variants, variant.reduced, &FindingVariant::reduced) <
         (variant.reduced ? most_reduced : most_unreduced);
}

}  // namespace

bool have_one_cause(const Finding& left, const Finding& right) {
  return left.target == right.target && !left.cause.empty() && left.cause == right.cause;
}

bool outweighs(const Finding& found, const Finding& other) {
  return std::pair(found.severity, other.needs.size()) >
         std::pair(other.severity, found.needs.size());
}

const Finding* head_for(const Finding& found, const std::vector<Finding>& known) {
  const auto head = std::ranges::find_if(known, [&](const Finding& other) {
    // Beneath a bug of the corpus it would count as known, so it must need all that that needs.
    const bool may_hide =
        !other.corpus.name.empty() && !std::ranges::includes(found.needs, other.needs);
    return other.reduced && other.id != found.id && !outweighs(found, other) && !may_hide &&
           (have_one_cause(found, other) || other.has_variant(found.id));
  });
  return head == known.end() ? nullptr : &*head;
}

FindingVariant as_variant(const Finding& found) {
  return {found.id, found.title, found.signature, found.needs, found.reduced};
}

Files adopt(Finding& head, const Finding& found, const Files& files) {
  Files needed;
  const auto add = [&](const FindingVariant& variant, const std::string& file) {
    if (files.contains(file) && variant.id != head.id && !head.has_variant(variant.id) &&
        has_room(head, variant)) {
      head.variants.push_back(variant);
      needed[variant.file()] = files.at(file);
    }
  };
  add(as_variant(found), "case.yaml");
  for (const FindingVariant& variant : found.variants) {
    add(variant, variant.file());
  }
  head.vouch_for(needed);
  return needed;
}

}  // namespace skew

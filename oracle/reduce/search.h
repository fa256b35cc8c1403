// The state of a reduction: the best case so far, and the one order of simplicity.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "oracle/ingredients.h"
#include "oracle/reduce/reducer.h"

namespace skew {

class Search {
 public:
  Search(Case failing, const Reduction& reduction);

  // References into it end with the next successful attempt.
  const Case& best() const { return best_; }
  size_t successes() const { return successes_; }
  bool stopped() const { return reduction_->should_stop && reduction_->should_stop(); }
  void use(const Reduction& reduction) { reduction_ = &reduction; }

  // Edits a copy of the best case, and keeps it if it is well formed, simpler and still failing.
  // What the edit leaves unused is removed.
  template <typename Edit>
  bool attempt(const Edit& edit) {
    if (stopped()) {
      return false;
    }
    Case candidate = best_;
    edit(candidate);
    return consider(std::move(candidate));
  }

  // The same if the best case has that ingredient. The copy need not be simpler, but must lack it.
  template <typename Edit>
  void attempt_without(Ingredient ingredient, const Edit& edit) {
    if (!stopped() && health_.ingredients.contains(ingredient)) {
      Case candidate = best_;
      edit(candidate);
      if (candidate != best_) {
        consider(std::move(candidate), ingredient);
      }
    }
  }

  // Tries to remove runs of `count(best)` items, halving their length down to one.
  template <typename Count, typename Remove>
  void remove_in_runs(const Count& count, const Remove& remove) {
    for (size_t length = count(best_); length > 0; length /= 2) {
      for (size_t end = count(best_); end > 0; end = std::min(end, count(best_))) {
        const size_t begin = end - std::min(end, length);
        attempt([&](Case& test) { remove(test, begin, end); });
        end = begin;
      }
    }
  }

 private:
  using Weight = std::array<int64_t, 14>;
  struct Health {
    bool raises = false;
    bool undefined = false;
    Ingredients ingredients;
  };

  static Weight weight_of(const Case& test, size_t text_length);
  static Health health_of(const Case& test);
  bool is_less_ordinary(const Health& health, const Weight& weight) const;
  const std::optional<Health>& health_if_it_survives(const Case& test, uint64_t hash);
  bool consider(Case candidate, std::optional<Ingredient> dropped = std::nullopt);

  const Reduction* reduction_;
  Case best_;
  size_t first_length_;  // Of its text.
  Weight weight_;
  Health health_;
  std::unordered_set<uint64_t> tried_;
  // By hash. Copies share it, since a rehearsal meets the same candidates.
  std::shared_ptr<std::unordered_map<uint64_t, std::optional<Health>>> healths_;
  size_t successes_ = 0;
};

}  // namespace skew

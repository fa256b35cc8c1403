#include "compiler/sizes/hints.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "compiler/sizes/equality_classes.h"

namespace skew::compiler {
namespace {

// What the first unconstrained symbol is in each attempt. Small, so that trying a kernel is cheap.
constexpr std::array<int64_t, 10> starting_values{12, 13, 5, 4, 3, 2, 1, 0, 40, 100};
constexpr int64_t largest_solution = 512;

// One attempt. It starts from defaults, and mends one class after another.
class Assignment {
 public:
  Assignment(const SizeContext& sizes, int64_t start)
      : sizes_(sizes), values_(sizes.hints()), open_(sizes.unbacked_symbols()) {
    // They all differ, so that no equality holds by accident.
    for (const Symbol symbol : open_) {
      const Interval range = sizes.range_of(symbol);
      values_[symbol] = std::max(std::min(start++, range.highest), range.lowest);
    }
  }

  const std::vector<int64_t>& values() const { return values_; }

  // The member with the least freedom goes first, and the others are solved for its value.
  void equalise(Sizes members) {
    std::ranges::stable_sort(members, {}, [&](const Size& member) {
      return std::pair(!open_in(member).empty(), bare_symbol(member).has_value());
    });
    for (const Size& member : members) {
      solve(equal(member, members[0]));
      std::erase_if(open_, [&](Symbol symbol) { return mentions(member, symbol); });
    }
  }

  bool agree(const Sizes& members) const {
    return std::ranges::all_of(
        members, [&](const Size& member) { return satisfies(equal(member, members[0])); });
  }

  // Changing a symbol that is already in use may undo an earlier class, so those are tried last.
  void solve(const Condition& condition) {
    std::vector<Symbol> unknowns = open_in(condition.size);
    append(unknowns, symbols_in(condition.size));
    for (size_t i = 0; i < unknowns.size() && !satisfies(condition); ++i) {
      if (sizes_.is_unbacked(unknowns[i])) {
        solve_for(unknowns[i], condition);
      }
    }
  }

  bool satisfies(const Condition& condition) const {
    const std::optional<int64_t> value = evaluate(condition.size, values_);
    return value && condition.holds_at(*value);
  }

 private:
  std::vector<Symbol> open_in(const Size& size) const {
    std::vector<Symbol> symbols = symbols_in(size);
    std::erase_if(symbols, [&](Symbol symbol) { return !contains(open_, symbol); });
    return symbols;
  }

  void solve_for(Symbol symbol, const Condition& condition) {
    const int64_t before = values_[symbol];
    const Interval range = sizes_.range_of(symbol);
    for (int64_t value = std::max<int64_t>(range.lowest, 0);
         value <= std::min(range.highest, largest_solution); ++value) {
      values_[symbol] = value;
      if (satisfies(condition)) {
        return;
      }
    }
    values_[symbol] = before;
  }

  const SizeContext& sizes_;
  std::vector<int64_t> values_;
  std::vector<Symbol> open_;
};

}  // namespace

std::optional<std::vector<int64_t>> example_values(const SizeContext& sizes,
                                                   std::span<const Condition> conditions,
                                                   Faults faults) {
  EqualityClasses equalities(faults);
  std::vector<Condition> bounds;
  for (const Condition& condition : conditions) {
    if (condition.relation == Condition::Is::zero) {
      equalities.join(condition.size + condition.right, condition.right);
    } else {
      bounds.push_back(condition);
    }
  }
  std::vector<Sizes> classes = equalities.classes();
  // A class with a known value leaves no choice, so it must not find its symbols taken.
  std::ranges::stable_partition(classes, [&](const Sizes& members) {
    return !std::ranges::all_of(members,
                                [&](const Size& member) { return sizes.is_unbacked(member); });
  });
  for (const int64_t start : starting_values) {
    Assignment assignment(sizes, start);
    // What mends one condition may break another, which a second round can often mend again.
    for (int round = 0; round < 2; ++round) {
      for (const Sizes& members : classes) {
        assignment.equalise(members);
      }
      for (const Condition& bound : bounds) {
        assignment.solve(bound);
      }
    }
    if (std::ranges::all_of(classes,
                            [&](const Sizes& members) { return assignment.agree(members); }) &&
        std::ranges::all_of(bounds,
                            [&](const Condition& bound) { return assignment.satisfies(bound); })) {
      return assignment.values();
    }
  }
  return std::nullopt;
}

}  // namespace skew::compiler

// What the compiler knows and assumes about sizes while it lowers a piece.
//
// A backed symbol's value is known on entry, so a question about it is answered from the value at
// hand and becomes a guard. An unbacked symbol's value is not. A question about it is answered as
// for a large, unremarkable size, and the answer is tested when the code runs; if it was wrong, the
// call leaves through a side exit and gets code of its own. That keeps strides and aliasing equal
// to eager's for counts of 0 and 1 too, where eager really does lay tensors out differently.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/sizes/condition.h"
#include "compiler/sizes/interval.h"

namespace skew::compiler {

// A condition that is tested while the code runs.
struct Assertion {
  Condition condition;
  std::string error;  // What the program raises if it is false; empty for a side exit.
};

class SizeContext {
 public:
  // The values that unbacked symbols had when a call left earlier code, in order of creation.
  explicit SizeContext(std::vector<std::optional<int64_t>> observed = {});

  Symbol new_backed(int64_t value, Interval range = {.lowest = 0});
  Symbol new_unbacked(Interval range = {.lowest = 0});
  Symbol new_axis();

  // Always answers, and records what the answer rests on.
  bool decide(const Condition& condition) { return answer(condition, false); }
  // The same for a question that must be settled on entry, which one on an unbacked size cannot be.
  bool guard(const Condition& condition) { return answer(condition, true); }
  bool eq(const Size& left, const Size& right) {
    return left == right || decide(equal(left, right));
  }
  bool lt(const Size& left, const Size& right) { return decide(less(left, right)); }
  bool le(const Size& left, const Size& right) { return decide(at_most(left, right)); }
  Size min(const Size& left, const Size& right) { return le(left, right) ? left : right; }
  Size max(const Size& left, const Size& right) { return le(right, left) ? left : right; }
  // Makes the code valid for one value only.
  int64_t specialise(const Size& size);

  // The program raises unless the condition holds. On unbacked sizes the test is deferred to run
  // time; if it is already known to fail, this throws Unsupported, and LibTorch gets to raise.
  void require(const Condition& condition, std::string_view error);

  // What follows from earlier answers, if anything does. It records nothing.
  std::optional<bool> known(const Condition& condition) const;
  // With the equalities learnt so far applied. Valid only after the assertions made so far.
  Size simplified(const Size& size) const;
  int64_t hint(const Size& size) const;
  bool is_unbacked(const Size& size) const;
  bool is_unbacked(Symbol symbol) const { return kinds_[symbol] == Kind::unbacked; }
  Interval range_of(Symbol symbol) const { return ranges_[symbol]; }
  // By symbol. A backed symbol's is its value in the call that is being compiled.
  const std::vector<int64_t>& hints() const { return hints_; }

  const std::vector<Condition>& guards() const { return guards_; }
  std::vector<Assertion> take_assertions();
  const std::vector<Symbol>& unbacked_symbols() const { return unbacked_; }
  size_t symbol_count() const { return kinds_.size(); }
  std::string name_of(Symbol symbol) const;

 private:
  enum class Kind : uint8_t { backed, unbacked, axis };

  Symbol new_symbol(Kind kind, int64_t hint, Interval range);
  Condition simplified(const Condition& condition) const;
  Condition normalised(const Condition& condition) const;
  bool answer(const Condition& condition, bool on_entry);
  std::optional<bool> implied(const Condition& normal) const;
  void learn(const Condition& normal);
  void narrow_range(const Condition& normal);
  void eliminate_symbol(const Size& zero);

  std::vector<std::optional<int64_t>> observed_;
  std::vector<Kind> kinds_;
  std::vector<int64_t> hints_;
  std::vector<Interval> ranges_;
  std::vector<std::optional<Size>> replacements_;
  std::vector<Symbol> unbacked_;
  std::set<Condition> facts_;
  std::vector<Condition> guards_;
  std::vector<Assertion> assertions_;
};

}  // namespace skew::compiler

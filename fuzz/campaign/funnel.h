// Cheap screens in front of a dear target. Some of a campaign's numbers first spend a little time
// on further cases there, and the first that fails is promoted: it takes the drawn case's place.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "generator/generator.h"
#include "oracle/oracle.h"
#include "targets/selection.h"

namespace skew {

class Funnel {
 public:
  // What `options` refer to must outlive it.
  Funnel(Selection selection, GeneratorOptions options);

  // It follows from the seed and the number alone. `screened` counts the further cases.
  std::optional<Case> promoted(Target& target, uint64_t seed, uint64_t number,
                               uint64_t& screened) const;

 private:
  // It may change the case that it checks.
  using Screening = std::function<Outcome(Case&)>;

  std::optional<Case> sweep(uint64_t seed, uint64_t round, uint64_t cases_for_each,
                            const Screening& screen) const;
  bool matters(Verdict verdict) const;
  bool is_shipped(const Case& hit, const Outcome& outcome, const Operator& drawn) const;
  std::optional<Case> failing_operator(Target& target, uint64_t seed, uint64_t round,
                                       uint64_t& screened) const;
  std::optional<Case> failing_with_symbols(Target& target, uint64_t seed, uint64_t round,
                                           uint64_t& screened) const;
  std::optional<Case> failing_program(Target& target, uint64_t seed, uint64_t round,
                                      uint64_t& screened) const;

  Selection selection_;
  GeneratorOptions options_;
  Menu corners_;                      // For cases of one step.
  std::vector<Menu::Entry> entries_;  // One for each operator.
  // The operators of the corpus's bugs, each with the verdict.
  std::set<std::pair<std::string, Verdict>> shipped_;
};

}  // namespace skew

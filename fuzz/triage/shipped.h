// The bugs of skew's own corpus, which the build embeds. They are known from the first run.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/store/finding.h"
#include "targets/selection.h"

namespace skew {

struct ShippedBug {
  CorpusEntry entry;
  Case test;  // On the selected device.
  // Of the target for which it was recorded, in their order.
  std::vector<Expectation> expectations;

  // Nothing for a version that it has no word on.
  std::optional<Verdict> expected_on(std::string_view torch_version) const;
};

// Those that have failed on this target, on one of its stages, or on one that it is a stage of.
std::vector<ShippedBug> shipped_bugs_for(const Selection& selection);

// A match is always confirmed by checking the corpus's case, so one that this PyTorch has mended
// hides nothing.
class ShippedBugs {
 public:
  using Check = std::function<Outcome(const Case&)>;
  using CheckOn = std::function<Outcome(const std::string& target, const Case&)>;

  explicit ShippedBugs(const Selection& selection)
      : selection_(selection), bugs_(shipped_bugs_for(selection)) {}

  // The one that a failure shows, if a few checks can tell before it is reduced.
  const ShippedBug* recognise(const Case& failing, const Outcome& outcome, const Check& check);

  // The same for a reduced case. A bug of an earlier stage may have a case that fails only there.
  const ShippedBug* match(const Case& reduced, const Outcome& outcome, const Check& check,
                          const CheckOn& check_on);

 private:
  const Outcome& outcome_of(const ShippedBug& bug, const Check& check);
  std::vector<const ShippedBug*> with_like_error(const Case& test, const Outcome& outcome) const;

  Selection selection_;
  std::vector<ShippedBug> bugs_;
  std::map<std::string, Outcome> outcomes_;  // By name.
};

}  // namespace skew

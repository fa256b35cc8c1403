// The numeric rule, worked out for one call of one case, so that a script which cannot ask the
// oracle needs only one plain comparison.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "oracle/case_reference.h"

namespace skew {

// A correct compiler stays within `absolute + relative * |eager|`. Unstable elements have bounds of
// their own, which may be infinite, so that they do not blind the comparison to the others.
struct Bound {
  double relative = 0;
  double absolute = 0;
  std::map<size_t, double> wider;  // By position.
};

// It runs the call on this process's LibTorch and CPU, as far as it is asked: plainly, in float64
// and under noise.
class Bounds {
 public:
  Bounds(const Case& test, size_t call, Draws draws);

  bool raises() { return audit().error.has_value(); }
  const Trust::Part& trust_in(const Slot& slot) { return reference_.trust().in(slot); }
  // It is a failure if the call raises, or is undefined and so might crash.
  const Observation& eager();

  // `wrong` is an element that the oracle has convicted, which the bound then does not excuse.
  Bound of(const Slot& slot, const std::optional<Focus::Element>& wrong = std::nullopt);

 private:
  struct Host : Target {
    std::string stage() const override { return "eager"; }
    Observations run_compiled(const Case& test) override { return run_eager(test); }
  };
  // For each element, how far from eager the oracle would let it be, beyond the usual tolerance.
  using Reach = std::vector<double>;

  const CallAudit& audit() { return reference_.trust().audited->audit; }
  void measure_reach(bool gradients);

  Case single_;
  Host host_;
  CaseReference reference_;
  std::optional<Observation> eager_;
  std::map<std::pair<Slot::Part, size_t>, Reach> reach_;
};

}  // namespace skew

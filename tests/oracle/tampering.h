// Targets whose compiled side is eager's, changed in one place.
#pragma once

#include "oracle/oracle.h"
#include "tests/support/support.h"

namespace skew::tests {

inline void set_element(Snapshot& snapshot, size_t index, const Value& value) {
  write_element(snapshot.dtype, &snapshot.bytes.at(index * element_bytes(snapshot.dtype)), value);
}

inline void add_to_element(Snapshot& snapshot, size_t index, double error) {
  set_element(snapshot, index, snapshot.number(index).real() + error);
}

inline Outcome outcome_after(const Case& test, const std::function<void(Observation&)>& change,
                             Randomness::Source source = Randomness::Source::own) {
  struct Drawing : TamperedTarget {
    using TamperedTarget::TamperedTarget;
    Randomness randomness(const Case& /*test*/) const override { return {source}; }
    Randomness::Source source = Randomness::Source::own;
  };
  Drawing target([&](const Case&, Observation& seen) { change(seen); });
  target.source = source;
  return check(target, test);
}

}  // namespace skew::tests

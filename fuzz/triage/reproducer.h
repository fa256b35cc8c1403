// A case as a program that needs no skew, in the way that its target has.
#pragma once

#include "reports/reproducer/python.h"
#include "targets/selection.h"

namespace skew {

struct Circumstances {
  TargetFacts facts;
  Trimmings trimmings;
  std::vector<Verdict> failures;  // For a case that is not failing just now: how it has.
};

// Without a file name if the target has no such way.
Reproducer reproducer_for(const Selection& selection, const Case& test, const Outcome& outcome,
                          const Circumstances& circumstances = {});

// For a target whose reproducers are in Python.
std::string suite_test_for(const Selection& selection, const Case& test, std::string_view name,
                           const std::vector<Verdict>& failures);

}  // namespace skew

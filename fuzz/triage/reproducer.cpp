#include "fuzz/triage/reproducer.h"

#include <cmath>

#include "graph/case/options.h"
#include "reports/python_reproducer.h"
#include "targets/builtin/cpp_reproducer.h"
#include "targets/torch/environment.h"

namespace skew {

Reproducer reproducer_for(const Selection& selection, const Case& test, const Outcome& outcome,
                          const TargetFacts& facts, bool mend_sleef) {
  if (selection.is_builtin()) {
    return {"repro.cpp",
            cpp_reproducer(test, builtin_settings(selection).backend, selection.faults)};
  }
  return {"repro.py",
          python_reproducer(with_options(test, active_among(selection.options)), outcome,
                            {.target = selection.target,
                             .torch_version = facts.torch_version,
                             .mend_sleef = mend_sleef,
                             .hang_seconds = static_cast<int>(std::ceil(selection.timeout())),
                             .compiler_folder = folder_of_lent_compiler()})};
}

}  // namespace skew

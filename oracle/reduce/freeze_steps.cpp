// The steps that turn intermediates into inputs.
#include "oracle/reduce/freeze.h"
#include "oracle/reduce/steps.h"

namespace skew {

void cut_head(Search& search) {
  const auto size = [&] { return search.best().graph.nodes.size(); };
  for (size_t cut = size(); cut > 1; cut /= 2) {
    while (cut <= size() && search.attempt([&](Case& test) { freeze(test, 0, cut - 1); })) {
    }
  }
}

void freeze_nodes(Search& search) {
  for (size_t i = search.best().graph.nodes.size(); i-- > 0;) {
    const auto frozen = [&](std::optional<size_t> unbacked_axis) {
      return search.attempt([&](Case& test) { freeze(test, i, i + 1, unbacked_axis); });
    };
    if (i >= search.best().graph.nodes.size() || frozen(std::nullopt) ||
        !may_have_unbacked_size(search.best(), i)) {
      continue;
    }
    // An axis beyond the rank gives the candidate above again, which costs no check.
    constexpr size_t most_axes = 5;
    for (size_t axis = 0; axis < most_axes && !frozen(axis); ++axis) {
    }
  }
}

}  // namespace skew

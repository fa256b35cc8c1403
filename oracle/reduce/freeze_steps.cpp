// The steps that turn intermediates into inputs.
#include "oracle/reduce/freeze.h"
#include "oracle/reduce/steps.h"

namespace skew {

void cut_head(Search& search) {
  const auto size = [&] { return search.best().graph.nodes.size(); };
  for (size_t cut = size(); cut > 1; cut /= 2) {
    while (cut <= size() && search.attempt([&](Case& test) { freeze(test, 0, cut - 1, false); })) {
    }
  }
}

void freeze_nodes(Search& search) {
  for (size_t i = search.best().graph.nodes.size(); i-- > 0;) {
    if (i < search.best().graph.nodes.size() &&
        !search.attempt([&](Case& test) { freeze(test, i, i + 1, false); }) &&
        search.best().graph.nodes[i].op->traits.data_dependent) {
      search.attempt([&](Case& test) { freeze(test, i, i + 1, true); });
    }
  }
}

}  // namespace skew

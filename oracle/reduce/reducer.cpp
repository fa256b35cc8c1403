#include "oracle/reduce/reducer.h"

#include <array>

#include "graph/case/edit.h"
#include "oracle/reduce/search.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// Large cuts first. They run in turn until none of them makes progress.
constexpr std::array steps{
    drop_calls,         cut_tail,        drop_outputs,  cut_head,        isolate_nodes,
    remove_nodes,       bypass_nodes,    freeze_nodes,  drop_options,    inline_numbers,
    simplify_arguments, shrink_symbols,  simplify_data, drop_dimensions, shrink_sizes,
    simplify_layouts,   simplify_dtypes,
};

Case with_tidy_names(Case test) {
  std::map<std::string, std::string> names;
  for (const Input& input : test.inputs) {
    names.emplace(input.name, formatted("x{}", names.size()));
  }
  size_t count = 0;
  for (const Node& node : test.graph.nodes) {
    for (const std::string& result : node.results) {
      names.emplace(result, formatted("t{}", count++));
    }
  }
  count = 0;
  for (const auto& [symbol, value] : test.calls.front().symbols) {
    names.emplace(symbol, formatted("s{}", count++));
  }
  rename_all(test, names);
  return test;
}

}  // namespace

Case reduce(Case failing, const Reduction& reduction) {
  failing.expectations.clear();
  Search search(std::move(failing), reduction);
  size_t idle = 0;
  for (size_t i = 0; idle < steps.size() && !search.stopped(); ++i) {
    const size_t before = search.successes();
    steps[i % steps.size()](search);
    idle = search.successes() == before ? idle + 1 : 0;
  }
  Case tidy = with_tidy_names(search.best());
  return !search.stopped() && reduction.still_fails(tidy) ? tidy : search.best();
}

}  // namespace skew

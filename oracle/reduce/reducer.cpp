#include "oracle/reduce/reducer.h"

#include <array>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "oracle/reduce/search.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// Large cuts first. They run in turn until none of them makes progress.
constexpr std::array steps{
    shrink_huge_sizes,
    drop_all_options,
    drop_all_surroundings,
    make_up_data,
    drop_autograd,
    drop_calls,
    dissolve_constructs,
    cut_tail,
    drop_outputs,
    drop_region_results,
    cut_head,
    isolate_nodes,
    remove_nodes,
    bypass_nodes,
    hoist_nodes,
    freeze_nodes,
    drop_surroundings,
    drop_options,
    inline_numbers,
    simplify_arguments,
    shrink_symbols,
    simplify_data,
    drop_dimensions,
    shrink_sizes,
    inline_operand_sizes,
    ask_operands_for_sizes,
    simplify_layouts,
    simplify_dtypes,
    replace_operators,
    drop_ingredients,
};

using Step = void (*)(Search&);

// A step's candidates follow from the answers that it has had, so a rerun with those shows the next
// ones.
std::vector<Case> look_ahead(Step step, Search start, const std::vector<bool>& answers,
                             size_t count) {
  std::vector<Case> upcoming;
  size_t asked = 0;
  const auto recall = [&](const Case& candidate) {
    if (asked < answers.size()) {
      return static_cast<bool>(answers[asked++]);
    }
    upcoming.push_back(candidate);
    return false;
  };
  const Reduction rehearsal{.still_fails = recall,
                            .should_stop = [&] { return upcoming.size() >= count; }};
  start.use(rehearsal);
  step(start);
  return upcoming;
}

// A success makes the rest of its batch useless, so batches grow only while none comes.
void run_in_batches(Step step, Search& search, const Reduction& reduction, size_t& batch_size) {
  const Search start = search;
  std::vector<bool> answers;
  std::vector<Case> prepared;
  Reduction batched = reduction;
  batched.still_fails = [&](const Case& candidate) {
    if (!contains(prepared, candidate)) {
      prepared = look_ahead(step, start, answers, batch_size);
      reduction.prepare(prepared);
    }
    const bool fails = reduction.still_fails(candidate);
    answers.push_back(fails);
    batch_size = fails ? 1 : std::min(batch_size + 1, reduction.most_prepared);
    return fails;
  };
  search.use(batched);
  step(search);
  search.use(reduction);
}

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
  if (reduction.call) {
    keep_only(search, *reduction.call, reduction.output);
  }
  size_t idle = 0;
  size_t batch_size = 1;
  for (size_t i = 0; idle < steps.size() && !search.stopped(); ++i) {
    const size_t before = search.successes();
    if (reduction.most_prepared > 1) {
      run_in_batches(steps[i % steps.size()], search, reduction, batch_size);
    } else {
      steps[i % steps.size()](search);
    }
    idle = search.successes() == before ? idle + 1 : 0;
  }
  Case tidy = with_tidy_names(search.best());
  return !search.stopped() && reduction.still_fails(tidy) ? tidy : search.best();
}

}  // namespace skew

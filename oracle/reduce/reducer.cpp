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

// Runs the steps for checks that are cheaper in batches.
class Batcher {
 public:
  explicit Batcher(const Reduction& reduction) : reduction_(reduction) {}

  void run(size_t turn, Search& search) {
    const Search start = search;
    std::vector<bool> answers;
    Reduction batched = reduction_;
    batched.still_fails = [&](const Case& candidate) {
      if (!contains(prepared_, candidate)) {
        prepared_ = look_ahead(turn, start, answers);
        reduction_.prepare(prepared_);
      }
      answers.push_back(reduction_.still_fails(candidate));
      // A success makes the rest of its batch useless, so batches grow only while none comes.
      size_ = answers.back() ? smallest : std::min(size_ + 1, reduction_.most_prepared);
      return static_cast<bool>(answers.back());
    };
    search.use(batched);
    steps[turn % steps.size()](search);
    search.use(reduction_);
  }

 private:
  static constexpr size_t smallest = 2;

  // A step's candidates follow from the answers that it has had, so a rerun with those shows the
  // next ones. Most steps have few, so it goes on to the steps that follow.
  std::vector<Case> look_ahead(size_t turn, Search start, const std::vector<bool>& answers) const {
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
                              .should_stop = [&] { return upcoming.size() >= size_; },
                              .survives_eager = reduction_.survives_eager};
    start.use(rehearsal);
    for (size_t i = 0; i < steps.size() && !start.stopped(); ++i) {
      steps[(turn + i) % steps.size()](start);
    }
    return upcoming;
  }

  const Reduction& reduction_;
  std::vector<Case> prepared_;
  size_t size_ = smallest;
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
  if (reduction.call) {
    keep_only(search, *reduction.call, reduction.output);
  }
  size_t idle = 0;
  Batcher batcher(reduction);
  for (size_t i = 0; idle < steps.size() && !search.stopped(); ++i) {
    const size_t before = search.successes();
    if (reduction.most_prepared > 1) {
      batcher.run(i, search);
    } else {
      steps[i % steps.size()](search);
    }
    idle = search.successes() == before ? idle + 1 : 0;
  }
  Case tidy = with_tidy_names(search.best());
  return !search.stopped() && reduction.still_fails(tidy) ? tidy : search.best();
}

}  // namespace skew

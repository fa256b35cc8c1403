#include "oracle/judge/open_gradients.h"

#include <algorithm>
#include <map>

#include "base/algorithm.h"
#include "graph/run/inputs.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

// The inputs that a gradient flows back to, each with what leaves it open on the way, if anything.
using Ways = std::map<size_t, std::string_view>;

void join_ways(Ways& ways, const Ways& more, std::string_view cause = "") {
  for (const auto& [input, earlier] : more) {
    std::string_view& known = ways[input];
    known = known.empty() ? earlier : known;
    known = known.empty() ? cause : known;
  }
}

class Follower {
 public:
  Follower(const Case& single, Draws draws) : audit_(make_inputs(single, single.calls[0]), draws) {
    for (size_t i = 0; i < single.inputs.size(); ++i) {
      if (Ways* ways = ways_from(single.inputs[i].name)) {
        ways->try_emplace(i);
      }
    }
  }

  void run(const Node& node) {
    std::vector<std::string> operands = operand_names(node);
    if (node.op->traits.ignores_first && !operands.empty()) {
      operands.erase(operands.begin());
    }
    Ways reached;
    for (const std::string& name : operands) {
      if (const Ways* ways = ways_from(name)) {
        join_ways(reached, *ways);
      }
    }
    std::string_view cause = first_cause(operands);
    const bool is_open = audit_.run(node) == Quality::unspecified;
    std::vector<std::string> computed = written_names(node);
    append(computed, node.results);
    if (is_open) {
      // The result that is unspecified, such as an index, may have no name.
      cause = node.op->traits.random ? random_numbers : what_is_unspecified(*node.op);
    } else if (node.op->traits.linear || is_view(node, operands)) {
      cause = "";
    }
    for (const std::string& name : computed) {
      if (Ways* ways = ways_from(name)) {
        join_ways(*ways, reached, cause);
      }
    }
  }

  // Null for what has no gradient.
  Ways* ways_from(const std::string& name) {
    const auto* tensor = audit_.scope().at(name).get<Tensor>();
    return tensor != nullptr && !is_integral(tensor->dtype()) ? &ways_[tensor->storage_id()]
                                                              : nullptr;
  }

 private:
  std::string_view first_cause(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
      if (const std::string_view cause = audit_.open_cause_of(name); !cause.empty()) {
        return cause;
      }
    }
    return "";
  }

  bool is_view(const Node& node, const std::vector<std::string>& operands) {
    return !node.op->mutates() && !operands.empty() && !node.results.empty() &&
           ways_from(operands[0]) == ways_from(node.results[0]);
  }

  Audit audit_;
  std::map<const void*, Ways> ways_;  // By storage.
};

}  // namespace

std::vector<std::string_view> causes_of_open_gradients(const Case& single, Draws draws) {
  const GradMode no_grad(false);
  Follower follower(single, draws);
  seed_libtorch(single.seed);
  for (const Node& node : single.graph.nodes) {
    follower.run(node);
  }
  Ways all;
  for (const std::string& output : single.graph.outputs) {
    if (const Ways* ways = follower.ways_from(output)) {
      join_ways(all, *ways);
    }
  }
  std::vector<std::string_view> causes(single.inputs.size());
  for (const auto& [input, cause] : all) {
    causes[input] = cause;
  }
  return causes;
}

}  // namespace skew

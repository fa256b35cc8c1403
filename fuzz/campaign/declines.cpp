#include "fuzz/campaign/declines.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/case/language.h"
#include "oracle/reduce/freeze.h"

namespace skew {
namespace {

constexpr int takes_to_be_trusted = 3;
constexpr int operators_to_lack_a_dtype = 6;

// The first that is none of those that every runtime has, or else the very first.
DType telling_dtype(const Node& node, const Audit& audit) {
  std::vector<std::string> names = operand_names(node);
  append(names, node.results);
  std::vector<DType> dtypes;
  for (const std::string& name : names) {
    if (const auto found = audit.scope().find(name);
        found != audit.scope().end() && found->second.is<Tensor>()) {
      dtypes.push_back(found->second.as<Tensor>().dtype());
    }
  }
  std::ranges::stable_partition(dtypes, [](DType dtype) {
    return dtype != DType::float32 && dtype != DType::int64 && dtype != DType::boolean;
  });
  return dtypes.empty() ? DType::float32 : dtypes.front();
}

Case node_alone(Case test, size_t position) {
  // What takes an operator at fixed sizes may not take it at changing ones.
  const auto varies = [](const Input& input) {
    return !input.dims.empty() || !std::ranges::all_of(input.spec.size, &Expr::is_integer);
  };
  if (test.dynamism == Dynamism::automatic && std::ranges::any_of(test.inputs, varies)) {
    test.dynamism = Dynamism::dynamic;
  }
  test.calls.resize(1);
  test.graph.nodes.resize(position + 1);
  const Node& node = test.graph.nodes.back();
  test.graph.outputs = node.results.empty() ? written_names(node) : node.results;
  const bool writes = !written_names(node).empty();
  // A target may take no writes to inputs, so what is written stays an intermediate.
  if (!writes) {
    freeze(test, 0, position);
  }
  remove_dead_nodes(test.graph);
  remove_unused_inputs(test);
  return test;
}

}  // namespace

void Declines::add(const Declined& declined) {
  merge_into(declined_, declined);
}

bool Declines::holds(const std::string& op, std::string_view dtype) const {
  const auto found = declined_.find(op);
  return found != declined_.end() && found->second.contains(std::string(dtype));
}

bool Declines::was_taken(const Use& use) const {
  const auto found = tallies_.find(use);
  return found != tallies_.end() && found->second.taken > 0;
}

bool Declines::rules_out(const Node& node, const Audit& audit) const {
  if (declined_.empty()) {
    return false;
  }
  const Use use{node.op->full_name(), telling_dtype(node, audit)};
  const std::string_view dtype = dtype_names[use.second];
  return holds(use.first, dtype) ||
         (!was_taken(use) && (holds(any_operator, dtype) || holds(use.first, any_dtype)));
}

// One refusal may be for the arguments alone, so it rules out only a rare use.
void Declines::note_refusal(const Use& use, const std::string& reason) {
  Declined news;
  Tally& tally = tallies_[use];
  ++tally.refused;
  Tally of_operator;
  Tally of_dtype;  // It counts operators.
  for (const auto& [other, count] : tallies_) {
    if (other.first == use.first) {
      of_operator = {of_operator.taken + count.taken, of_operator.refused + count.refused};
    }
    if (other.second == use.second) {
      of_dtype = {of_dtype.taken + count.taken, of_dtype.refused + std::min(count.refused, 1)};
    }
  }
  const std::string dtype(dtype_names[use.second]);
  const bool is_usual = use.second == DType::float32;
  if (of_operator.taken == 0 && of_operator.refused > 1) {
    news[use.first][any_dtype] = reason;
  } else if (tally.refused > std::max(tally.taken, is_usual ? 1 : 0)) {
    news[use.first][dtype] = reason;
  }
  if (of_dtype.taken == 0 && of_dtype.refused >= operators_to_lack_a_dtype && !is_usual) {
    news[any_operator][dtype] = reason;
  }
  add(news);
  merge_into(news_, news);
}

bool Declines::try_nodes(const Case& test, bool (*is_doubtful)(const Tally&), const Check& check) {
  const CallAudit seen = audit_call(test, test.calls.front());
  const auto is_number = [&](const std::string& name) {
    return !seen.audit.scope().at(name).is<Tensor>();
  };
  bool all_taken = true;
  for (size_t i = 0; i < seen.nodes.size(); ++i) {
    const Node& node = test.graph.nodes[i];
    const Use use{node.op->full_name(), telling_dtype(node, seen.audit)};
    if ((node.op->kind != OperatorKind::aten && node.op->kind != OperatorKind::user_kernel) ||
        std::ranges::any_of(node.results, is_number) || !is_doubtful(tallies_[use]) ||
        rules_out(node, seen.audit)) {
      continue;
    }
    Case alone = node_alone(test, i);
    if (alone.calls.empty() || alone.graph.outputs.empty()) {
      continue;
    }
    const Outcome own = check(alone);
    if (own.verdict != Verdict::refused) {
      ++tallies_[use].taken;
      continue;
    }
    all_taken = false;
    // With what it writes to come the nodes that made that, which may be the ones refused.
    alone.graph.nodes.pop_back();
    alone.graph.outputs = written_names(node);
    if (alone.graph.outputs.empty() || check(alone).verdict != Verdict::refused) {
      note_refusal(use, one_line(first_line(own.cause)));
    }
  }
  return all_taken;
}

bool Declines::vet(const Case& test, const Check& check) {
  return declined_.empty() || language_of(test) != Language::flat ||
         try_nodes(
             test, [](const Tally& tally) { return tally.taken == 0 || tally.refused > 0; }, check);
}

void Declines::learn(const Case& test, const Outcome& outcome, const Check& check) {
  if (language_of(test) != Language::flat) {
    return;
  }
  if (outcome.verdict == Verdict::refused) {
    const auto check_unless_whole = [&](const Case& part) {
      return test.graph.nodes.size() == 1 && part.graph.nodes.size() == 1 ? outcome : check(part);
    };
    try_nodes(
        test,
        [](const Tally& tally) { return tally.taken < takes_to_be_trusted || tally.refused > 0; },
        check_unless_whole);
  } else if (outcome.verdict <= Verdict::inconclusive) {
    const CallAudit seen = audit_call(test, test.calls.front());
    for (const Node& node : std::span(test.graph.nodes).first(seen.nodes.size())) {
      ++tallies_[{node.op->full_name(), telling_dtype(node, seen.audit)}].taken;
    }
  }
}

}  // namespace skew

#include "compiler/runtime/control.h"

#include "base/algorithm.h"
#include "graph/value/limit_error.h"

namespace skew::compiler {
namespace {

Value library(std::string_view op, Exprs arguments, NamedArguments named = {}) {
  const Node node = make_node(operator_named(op), std::move(arguments), std::move(named));
  return node.op->call(evaluate_all(node.arguments, {})).front();
}

}  // namespace

Value Control::argument(size_t node, size_t position) const {
  return evaluate(nodes_[node].arguments[position], values_);
}

void Control::count_turns(int64_t count) {
  if (count > most_steps_of_a_call - record_.turns) {
    throw LimitError("a call's loops take more than the limit of 100,000 turns");
  }
  record_.turns += count;
}

bool Control::holds(size_t node) const {
  const Value condition = argument(node, 0);
  return (condition.is<Tensor>() ? library("item", {condition}) : condition).to_bool();
}

void Control::define(size_t node, const Values& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    values_[nodes_[node].results[i]] = values[i];
  }
}

Values Control::run_region(size_t after, size_t closing) {
  run_nodes_(after + 1, closing);
  return argument(closing, 0).as<Values>();
}

void Control::run(const Bracket& bracket) {
  switch (nodes_[bracket.begin].op->construct) {
    case Construct::cond:
    case Construct::branch:
      define(bracket.end, branch(bracket));
      break;
    case Construct::loop:
      define(bracket.end, loop(bracket));
      break;
    case Construct::while_loop:
      define(bracket.end, while_loop(bracket));
      break;
    case Construct::scan:
      define(bracket.end, scan(bracket));
      break;
    default:
      throw LimitError(formatted("only Python has {}", nodes_[bracket.begin].op->name));
  }
}

Values Control::branch(const Bracket& bracket) {
  bool takes_first = holds(bracket.begin);
  if (faults_[Fault::branch_not_guarded]) {
    takes_first = record_.decisions.emplace(bracket.begin, takes_first).first->second;
  }
  return takes_first ? run_region(bracket.begin, bracket.middle)
                     : run_region(bracket.middle, bracket.end);
}

Values Control::loop(const Bracket& bracket) {
  Values carried = argument(bracket.begin, 1).as<Values>();
  for (int64_t turn = 0, count = argument(bracket.begin, 0).to_integer(); turn < count; ++turn) {
    count_turns(1);
    insert_at(carried, 0, turn);
    define(bracket.begin, carried);
    carried = run_region(bracket.begin, bracket.end);
  }
  return carried;
}

Values Control::while_loop(const Bracket& bracket) {
  Values carried = argument(bracket.begin, 1).as<Values>();
  const int64_t count = argument(bracket.begin, 0).to_integer();
  for (int64_t turn = 0;; ++turn) {
    count_turns(1);
    Values parameters = carried;
    insert_at(parameters, 0, library("scalar_tensor", {turn}, {{"dtype", DType::int64}}));
    define(bracket.begin, parameters);
    run_nodes_(bracket.begin + 1, bracket.middle);
    const bool is_untested = turn == 0 && faults_[Fault::loop_tested_late];
    if (!is_untested && (turn >= count || !holds(bracket.middle))) {
      // Its results are tensors of their own, even if it takes no turn.
      return turn > 0 ? carried
                      : mapped(carried, [](const Value& one) { return library("clone", {one}); });
    }
    carried = run_region(bracket.middle, bracket.end);
  }
}

Values Control::scan(const Bracket& bracket) {
  Values carried = argument(bracket.begin, 0).as<Values>();
  const Values sequences = argument(bracket.begin, 1).as<Values>();
  const bool reverse = argument(bracket.begin, 2).to_bool();
  const int64_t length = evaluate(Expr(Form::size, {sequences.front(), 0}), {}).to_integer();
  count_turns(length);
  std::vector<Values> rows(nodes_[bracket.end].results.size() - carried.size(), Values(length));
  for (int64_t turn = 0; turn < length; ++turn) {
    const int64_t row = reverse ? length - 1 - turn : turn;
    Values parameters = carried;
    for (const Value& sequence : sequences) {
      parameters.push_back(library("select.int", {sequence, 0, row}));
    }
    define(bracket.begin, parameters);
    const Values results = run_region(bracket.begin, bracket.end);
    std::copy_n(results.begin(), carried.size(), carried.begin());
    for (size_t i = 0; i < rows.size(); ++i) {
      rows[i][faults_[Fault::scan_stacks_by_turn] ? turn : row] = results[carried.size() + i];
    }
  }
  for (const Values& parts : rows) {
    carried.push_back(library("stack", {Value(parts)}));
  }
  return carried;
}

}  // namespace skew::compiler

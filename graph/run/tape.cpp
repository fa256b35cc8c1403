#include "graph/run/tape.h"

#include "base/algorithm.h"
#include "graph/case/regions.h"
#include "graph/run/audit.h"
#include "graph/run/eager.h"
#include "graph/value/limit_error.h"

namespace skew {

Tape::Tape(Scope inputs, NameSet taken, bool careful)
    : scope_(std::move(inputs)), taken_(std::move(taken)), careful_(careful) {
  for (const auto& [name, value] : scope_) {
    names_[name] = name;
  }
}

Expr Tape::recorded(Expr expr) const {
  walk(expr, [&](Expr& part) {
    if (part.is_name()) {
      part = Expr::named(names_.at(part.name()));
    }
  });
  return expr;
}

// The first value of a name keeps it.
std::string Tape::name_for(const std::string& wanted) {
  return names_[wanted] = names_.contains(wanted) ? fresh_name("v", taken_) : wanted;
}

void Tape::bind(const std::string& name, const Expr& recorded) {
  Node node = make_node(operator_named("let"), {recorded});
  node.results = {name_for(name)};
  record(std::move(node));
}

void Tape::run(Node node) {
  for (Expr& argument : node.arguments) {
    argument = recorded(std::move(argument));
  }
  for (std::string& name : node.results) {
    name = name_for(name);
  }
  node.modes = modes_;
  record(std::move(node));
}

Exprs Tape::add(const Operator& op, Exprs arguments, NamedArguments named) {
  Node node = make_node(op, std::move(arguments), std::move(named));
  node.results = mapped(op.results, [&](const Type&) { return fresh_name("v", taken_); });
  node.modes.no_grad = modes_.no_grad;
  Exprs results = mapped(node.results, Expr::named);
  record(std::move(node));
  return results;
}

Expr Tape::add(std::string_view op, Exprs arguments, NamedArguments named) {
  const Exprs results = add(operator_named(op), std::move(arguments), std::move(named));
  return results.empty() ? Expr() : results.front();
}

void Tape::record(Node node) {
  if (++steps_ > most_steps_of_a_call) {
    throw LimitError("a call runs more than the limit of 100,000 nodes");
  }
  const Node& added = nodes_.emplace_back(std::move(node));
  if (!careful_) {
    run_node(added, scope_);
    return;
  }
  const Values arguments = evaluate_all(added.arguments, scope_);
  refuse_undefined_call(*added.op, arguments);
  if (asides_ > 0) {
    for (const Tensor& target : tensors_in(values_named(written_names(added), scope_))) {
      const std::span<const std::byte> bytes = target.storage();
      overwritten_.emplace_back(target, std::vector(bytes.begin(), bytes.end()));
    }
  }
  run_node(added, scope_);
  const std::vector<const void*> old = mapped(tensors_in(arguments), &Tensor::storage_id);
  for (const Tensor& result : tensors_in(values_named(added.results, scope_))) {
    if (!contains(old, result.storage_id())) {
      made_[result.storage_id()] = {nodes_.size() - 1, result};
    }
  }
}

bool Tape::was_made_since(size_t mark, const Tensor& tensor) const {
  const auto found = made_.find(tensor.storage_id());
  return found != made_.end() && found->second.first >= mark;
}

std::vector<Tensor> Tape::taken_since(size_t mark, bool only_written) const {
  std::vector<Tensor> tensors;
  for (const Node& node : std::span(nodes_).subspan(mark)) {
    const bool writes = only_written && !node.op->traits.writes_metadata;
    if (!only_written || node.op->mutates()) {
      append(tensors,
             tensors_in(values_named(writes ? written_names(node) : operand_names(node), scope_)));
    }
  }
  std::erase_if(tensors, [&](const Tensor& tensor) { return was_made_since(mark, tensor); });
  return tensors;
}

void Tape::aside(const std::function<void()>& work) {
  const size_t start = mark();
  const size_t writes = overwritten_.size();
  ++asides_;
  try {
    work();
  } catch (const ProgramError& error) {
    throw UndefinedBehaviour(formatted("a region that is traced but not run, and would raise: {}",
                                       first_line(error.what())));
  }
  --asides_;
  for (; overwritten_.size() > writes; overwritten_.pop_back()) {
    std::ranges::copy(overwritten_.back().second, overwritten_.back().first.storage().begin());
  }
  nodes_.resize(start);
  std::erase_if(made_, [&](const auto& entry) { return entry.second.first >= start; });
}

}  // namespace skew

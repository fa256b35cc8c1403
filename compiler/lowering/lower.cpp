#include "compiler/lowering/lower.h"

#include "base/algorithm.h"
#include "compiler/lowering/numbers.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

class Lowering {
 public:
  Lowering(const Request& request, const Settings& settings)
      : request_(request),
        settings_(settings),
        program_{.sizes = SizeContext(request.lessons.unbacked)},
        emit_(program_, settings),
        writes_(program_, emit_) {}

  Program run() {
    const std::vector<Node>& nodes = request_.graph.nodes;
    const size_t limit = request_.lessons.stop_at.value_or(nodes.size());
    program_.end = request_.begin;
    while (program_.end < limit && can_lower(*nodes[program_.end].op) && try_node(program_.end)) {
      ++program_.end;
    }
    emit_.flush_assertions();
    writes_.write_back();
    for (TensorArgument& argument : program_.tensors) {
      argument.is_written = argument.is_written || settings_.goes_without(parts::loose_aliasing);
    }
    for (size_t i = request_.begin; i < program_.end; ++i) {
      for (const std::string& name : nodes[i].results) {
        const auto use = request_.last_uses.find(name);
        if (use != request_.last_uses.end() && use->second >= program_.end) {
          program_.results.emplace_back(name, value_named(name));
        }
      }
    }
    return std::move(program_);
  }

 private:
  // Steps that a declined node has added compute nothing that is used, and are removed later.
  bool try_node(size_t index) {
    const Node& node = request_.graph.nodes[index];
    const auto decline = [&](const std::exception& reason) {
      if (settings_.dump) {
        settings_.dump("declined", formatted("{}: {}\n", to_text(node), reason.what()));
      }
      return false;
    };
    try {
      emit_.begin_node(index);
      Symbolics results = lower_node(node);
      supported_if(
          !node.op->returns_list() || node.results.empty() || results.size() == node.results.size(),
          "another number of results than of names");
      for (size_t i = 0; i < node.results.size(); ++i) {
        values_[node.results[i]] = std::move(results.at(i));
      }
      return true;
    } catch (const Unsupported& reason) {
      return decline(reason);
    } catch (const ProgramError& reason) {
      return decline(reason);
    }
  }

  Symbolics lower_node(const Node& node) {
    SizeContext& sizes = program_.sizes;
    const Lookup lookup = [this](const std::string& name) { return value_named(name); };
    supported_if(!settings_.goes_without(lowering_name(*node.op)), "its lowering is switched off");
    if (node.op->kind == OperatorKind::check) {
      emit_.flush_assertions();
      lower_check(node.arguments[0], sizes, lookup);
      if (settings_.faults[Fault::dropped_check]) {
        sizes.take_assertions();
      }
      return {};
    }
    if (node.op->kind == OperatorKind::boundary) {
      if (settings_.split_pieces) {
        emit_.begin_piece();
      }
      return {};
    }
    Symbolics arguments =
        mapped(node.arguments, [&](const Expr& expr) { return lower_expr(expr, sizes, lookup); });
    if (node.op->kind == OperatorKind::let) {
      return arguments;
    }
    return rule_for(*node.op)->lower({*node.op, std::move(arguments), emit_, sizes, writes_});
  }

  Symbolic value_named(const std::string& name) {
    auto found = values_.find(name);
    if (found == values_.end()) {
      found = values_
                  .emplace(name, take_argument(name, request_.values, request_.marks,
                                               request_.history, program_, emit_))
                  .first;
    }
    return writes_.current(found->second);
  }

  const Request& request_;
  const Settings& settings_;
  Program program_;
  Emitter emit_;
  Functionalizer writes_;
  std::unordered_map<std::string, Symbolic> values_;
};

}  // namespace

LastUses last_uses_in(const Graph& graph) {
  LastUses uses;
  for (size_t i = 0; i < graph.nodes.size(); ++i) {
    for_each_use(graph.nodes[i], [&](const std::string& name) { uses[name] = i; });
  }
  for (const std::string& name : graph.outputs) {
    uses[name] = graph.nodes.size();
  }
  return uses;
}

Program lower(const Request& request, const Settings& settings) {
  return Lowering(request, settings).run();
}

bool can_lower(const Operator& op) {
  return op.kind == OperatorKind::aten ? rule_for(op) != nullptr
                                       : op.kind <= OperatorKind::user_kernel;
}

}  // namespace skew::compiler

#include "compiler/lowering/lower.h"

#include "compiler/lowering/numbers.h"
#include "compiler/lowering/rules/rules.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

class Lowering {
 public:
  Lowering(const PieceRequest& request, const Settings& settings)
      : request_(request),
        settings_(settings),
        program_{.sizes = SizeContext(request.lessons.unbacked)},
        emit_(program_, settings) {}

  Program run() {
    const std::vector<Node>& nodes = request_.graph.nodes;
    const size_t limit = request_.lessons.stop_at.value_or(nodes.size());
    program_.end = request_.begin;
    while (program_.end < limit && can_lower(*nodes[program_.end].op) && try_node(program_.end)) {
      ++program_.end;
    }
    emit_.flush_assertions();
    for (size_t i = request_.begin; i < program_.end; ++i) {
      for (const std::string& name : nodes[i].results) {
        const auto use = request_.last_uses.find(name);
        if (use != request_.last_uses.end() && use->second >= program_.end) {
          program_.results.emplace_back(name, values_.at(name));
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
    if (node.op->kind == OperatorKind::check) {
      emit_.flush_assertions();
      lower_check(node.arguments[0], sizes, lookup);
      if (settings_.faults[Fault::dropped_check]) {
        sizes.take_assertions();
      }
      return {};
    }
    Symbolics arguments =
        mapped(node.arguments, [&](const Expr& expr) { return lower_expr(expr, sizes, lookup); });
    if (node.op->kind == OperatorKind::let) {
      return arguments;
    }
    return rule_for(*node.op)->lower({*node.op, std::move(arguments), emit_, sizes});
  }

  Symbolic value_named(const std::string& name) {
    if (const auto found = values_.find(name); found != values_.end()) {
      return found->second;
    }
    Symbolic value = take_argument(name, request_.values.at(name), request_.marks, request_.history,
                                   program_, emit_);
    return values_[name] = std::move(value);
  }

  const PieceRequest& request_;
  const Settings& settings_;
  Program program_;
  Emitter emit_;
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

Program lower(const PieceRequest& request, const Settings& settings) {
  return Lowering(request, settings).run();
}

bool can_lower(const Operator& op) {
  return op.kind == OperatorKind::let || op.kind == OperatorKind::check || rule_for(op) != nullptr;
}

}  // namespace skew::compiler

// The steps that simplify expressions and the nodes' arguments.
#include <optional>
#include <ranges>

#include "base/algorithm.h"
#include "graph/run/audit.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// Replaces the largest parts of `expr` that are the same number in all scopes that can tell.
void fold(Expr& expr, const std::vector<Scope>& scopes) {
  std::optional<Value> common;
  bool constant = expr.form != Form::literal && !expr.is_list();
  for (size_t i = 0; i < scopes.size() && constant; ++i) {
    try {
      const Value value = evaluate(expr, scopes[i]);
      constant = value.is_number() && (!common || *common == value);
      common = value;
    } catch (const ProgramError&) {
      continue;  // This call raised before it came here.
    }
  }
  if (constant && common) {
    expr = *common;
    return;
  }
  for (Expr& operand : expr.operands) {
    fold(operand, scopes);
  }
}

// Each spec of the input answers only to the calls that use it.
void fold_specs(Input& input, std::vector<Call>& calls) {
  std::vector<Scope> users;
  for (Call& call : calls) {
    if (const auto own = call.inputs.find(input.name); own != call.inputs.end()) {
      for_each_expr(own->second, [&](Expr& expr) { fold(expr, {call.scope()}); });
    } else {
      users.push_back(call.scope());
    }
  }
  for_each_expr(input.spec, [&](Expr& expr) { fold(expr, users); });
  for (Call& call : calls) {
    if (call.spec_of(input) == input.spec) {
      call.inputs.erase(input.name);
    }
  }
}

bool asks_only_about(const Expr& argument, const std::vector<std::string>& tensors) {
  bool only = true;
  walk(argument, [&](const Expr& part) {
    only = only && (!part.is_name() || contains(tensors, part.name()));
  });
  return only;
}

std::vector<Scope> scopes_of(const Case& test) {
  return mapped(test.calls, [&](const Call& call) { return audit_call(test, call).audit.scope(); });
}

void fold_arguments(Search& search, bool operand_sizes_too) {
  const std::vector<Scope> scopes = scopes_of(search.best());
  const auto fold_node = [&](Node& node) {
    std::vector<std::string> tensors = operand_names(node);
    std::erase_if(tensors, [&](const std::string& name) {
      return !scopes[0].contains(name) || !scopes[0].at(name).is<Tensor>();
    });
    for (Expr& argument : node.arguments) {
      if (operand_sizes_too || !asks_only_about(argument, tensors)) {
        fold(argument, scopes);
      }
    }
  };
  search.remove_in_runs([](const Case& test) { return test.graph.nodes.size(); },
                        [&](Case& test, size_t begin, size_t end) {
                          for (size_t i = begin; i < end; ++i) {
                            fold_node(test.graph.nodes[i]);
                          }
                        });
}

bool agree(const Expr& left, const Expr& right, const std::vector<Scope>& scopes) {
  try {
    return std::ranges::all_of(scopes, [&](const Scope& scope) {
      return evaluate(left, scope) == evaluate(right, scope);
    });
  } catch (const ProgramError&) {
    return false;  // One of them names an axis that does not exist.
  }
}

// Moves each query for a size of `from` to an axis of `to` that is as long in every call.
void move_size_queries(Graph& graph, const std::string& from, const std::string& to,
                       const std::vector<Scope>& scopes) {
  const auto holds_both = [&](const Scope& scope) {
    return scope.contains(from) && scope.contains(to) && scope.at(to).is<Tensor>();
  };
  if (!std::ranges::all_of(scopes, holds_both)) {
    return;
  }
  const auto move = [&](Expr& part) {
    if (part.form != Form::size || part.operands.size() != 2 || !part.operands[1].is_integer() ||
        part.operands[0] != Expr::named(from)) {
      return;
    }
    for (int64_t axis = 0; axis < std::ssize(scopes[0].at(to).as<Tensor>().size()); ++axis) {
      Expr moved(Form::size, {Expr::named(to), axis});
      if (agree(moved, part, scopes)) {
        part = std::move(moved);
        return;
      }
    }
  };
  for (Node& node : graph.nodes) {
    for (Expr& argument : node.arguments) {
      walk(argument, move);
    }
  }
}

// What might stand in an argument's place. Another axis is no simpler, and may show another bug.
Exprs simpler_than(const Expr& expr, bool names_axes) {
  Exprs simpler;
  if (expr.is_integer() && !names_axes) {
    const int64_t number = expr.integer();
    simpler = {0, 1, number / 2, number > 0 ? number - 1 : number + 1};
  } else if (expr.value.is<double>()) {
    simpler = {1.0};
  } else if (!expr.is_list() && !is_query(expr.form)) {
    simpler = expr.operands;
  }
  for (size_t i = 0; i < expr.operands.size() && !is_query(expr.form); ++i) {
    if (expr.is_list()) {
      simpler.push_back(expr);
      erase_at(simpler.back().operands, i);
    }
    for (Expr& operand : simpler_than(expr.operands[i], names_axes)) {
      simpler.push_back(expr);
      simpler.back().operands[i] = std::move(operand);
    }
  }
  return simpler;
}

// Makes one change at most, since a change may remove nodes. Returns whether it did.
bool simplify_node(Search& search, size_t index) {
  const Node node = search.best().graph.nodes[index];
  const auto replace = [&](const Node& simpler) {
    return search.attempt([&](Case& test) { test.graph.nodes[index] = simpler; });
  };
  Node simpler = node;
  simpler.spelling = Spelling::usual;
  if (replace(simpler)) {
    return true;
  }
  // Lists that run in parallel, as sizes and strides do, lose an item together.
  const auto length = [](const Expr& argument) {
    return argument.is_list() ? argument.operands.size() : 0;
  };
  size_t longest = 0;
  for (const Expr& argument : node.arguments) {
    longest = std::max(longest, length(argument));
  }
  for (size_t item = 0; item < longest; ++item) {
    simpler = node;
    for (Expr& argument : simpler.arguments) {
      if (length(argument) == longest) {
        erase_at(argument.operands, item);
      }
    }
    if (replace(simpler)) {
      return true;
    }
  }
  const std::vector<std::string> operands = operand_names(node);
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    Exprs replacements = simpler_than(node.arguments[i], parameter.name.starts_with("dim"));
    if (parameter.default_value) {
      insert_at(replacements, 0, *parameter.default_value);
    }
    if (parameter.type.base == BaseType::tensor && node.arguments[i].is_name()) {
      append(replacements, mapped(operands, Expr::named));
    }
    for (const Expr& replacement : replacements) {
      simpler = node;
      simpler.arguments[i] = replacement;
      if (replace(simpler)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void inline_numbers(Search& search) {
  search.attempt([](Case& test) {
    for (Input& input : test.inputs) {
      fold_specs(input, test.calls);
    }
  });
  fold_arguments(search, false);
}

void inline_operand_sizes(Search& search) {
  fold_arguments(search, true);
}

void ask_operands_for_sizes(Search& search) {
  const std::vector<Scope> scopes = scopes_of(search.best());
  const std::vector<Node> nodes = search.best().graph.nodes;
  for (const Node& node : nodes | std::views::reverse) {
    for (const std::string& operand : operand_names(node)) {
      search.attempt([&](Case& test) {
        for (const std::string& result : node.results) {
          move_size_queries(test.graph, result, operand, scopes);
        }
      });
    }
  }
}

void simplify_arguments(Search& search) {
  for (size_t i = 0; i < search.best().graph.nodes.size();) {
    i += simplify_node(search, i) ? 0 : 1;
  }
}

}  // namespace skew

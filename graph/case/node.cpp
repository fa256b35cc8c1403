#include "graph/case/node.h"

#include <optional>
#include <stdexcept>

#include "base/algorithm.h"
#include "base/error.h"

namespace skew {

const Expr& Node::argument(std::string_view parameter) const {
  if (const std::optional<size_t> position = op->position_of(parameter)) {
    return arguments[*position];
  }
  throw std::logic_error(formatted("{} has no parameter {}", op->full_name(), parameter));
}

bool Node::has_default(size_t position) const {
  const std::optional<Value>& value = op->parameters[position].default_value;
  return value && arguments[position] == Expr(*value);
}

Node make_node(const Operator& op, Exprs positional, NamedArguments named) {
  const size_t given = positional.size();
  if (given > op.parameters.size() || (given > 0 && op.parameters[given - 1].keyword_only)) {
    throw InputError("too many positional arguments");
  }
  Node node{.op = &op, .arguments = std::move(positional)};
  node.arguments.resize(op.parameters.size());
  std::vector<bool> bound(given, true);
  bound.resize(op.parameters.size());
  for (auto& [name, argument] : named) {
    const std::optional<size_t> position = op.position_of(name);
    if (!position) {
      throw InputError(unknown_name("argument", name, mapped(op.parameters, &Parameter::name)));
    }
    if (bound[*position]) {
      throw InputError(formatted("the argument '{}' is given twice", name));
    }
    bound[*position] = true;
    node.arguments[*position] = std::move(argument);
  }
  for (size_t i = 0; i < op.parameters.size(); ++i) {
    const Parameter& parameter = op.parameters[i];
    Expr& argument = node.arguments[i];
    if (!bound[i]) {
      if (!parameter.default_value) {
        throw InputError(formatted("the argument '{}' is missing", parameter.name));
      }
      argument = *parameter.default_value;
    } else if (parameter.repeat > 0 && !argument.is_list() && !argument.is_none()) {
      argument = Expr::list(Exprs(parameter.repeat, argument));
    }
  }
  return node;
}

std::vector<std::string> argument_texts(const Node& node,
                                        const std::function<std::string(size_t)>& show) {
  std::vector<std::string> texts;
  bool by_name = false;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    by_name = by_name || parameter.keyword_only || parameter.default_value.has_value();
    if (!node.has_default(i)) {
      texts.push_back(by_name ? formatted("{}={}", parameter.name, show(i)) : show(i));
    }
  }
  return texts;
}

bool is_operator(const Node& node) {
  const OperatorKind kind = node.op->kind;
  return kind != OperatorKind::let && kind != OperatorKind::divide && kind != OperatorKind::end;
}

std::string to_text(const Node& node) {
  const auto show = [&](size_t position) { return to_text(node.arguments[position]); };
  std::string line = node.results.empty() ? "" : join(node.results, ", ") + " = ";
  if (node.op->kind == OperatorKind::let) {
    return line + show(0);
  }
  line += formatted("{}({})", node.op->full_name(), join(argument_texts(node, show), ", "));
  if (node.spelling != Spelling::usual) {
    line += formatted(" as {}", spelling_names[node.spelling]);
  }
  return line;
}

std::vector<std::string> operand_names(const Node& node) {
  std::vector<std::string> names;
  for (const Expr& argument : node.arguments) {
    for (const Expr& item :
         argument.is_list() ? std::span(argument.operands) : std::span(&argument, 1)) {
      if (item.is_name()) {
        names.push_back(item.name());
      }
    }
  }
  return names;
}

}  // namespace skew

#include "graph/syntax/node_parser.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/algorithm.h"

namespace skew {
namespace {

struct Arguments {
  Exprs positional;
  NamedArguments named;
};

// 0 for an exact fit, more for each conversion, nothing if it does not fit.
std::optional<int> item_cost(BaseType given, BaseType wanted, const Operator& op) {
  if (given == wanted && given != BaseType::opaque) {
    return 0;
  }
  const bool number = is_number_type(given);
  switch (wanted) {
    case BaseType::tensor:
      return number && op.traits.takes_numbers ? std::optional(0) : std::nullopt;
    case BaseType::scalar:
    case BaseType::real:
      return number ? std::optional(1) : std::nullopt;
    case BaseType::integer:
    case BaseType::boolean:
      return given == BaseType::scalar ? std::optional(1) : std::nullopt;
    case BaseType::device:
      return given == BaseType::text ? std::optional(1) : std::nullopt;
    default:
      return std::nullopt;
  }
}

std::optional<int> cost_of(const Expr& argument, const Type& type, const Operator& op,
                           const NameTypes& names) {
  if (argument.is_none()) {
    return type.optional ? std::optional(0) : std::nullopt;
  }
  if (argument.is_list() != type.list) {
    return std::nullopt;
  }
  if (!type.list) {
    return item_cost(type_of(argument, names), type.base, op);
  }
  int total = 0;
  for (const Expr& item : argument.operands) {
    const std::optional<int> cost =
        cost_of(item, {.base = type.base, .optional = type.optional_items}, op, names);
    if (!cost) {
      return std::nullopt;
    }
    total += *cost;
  }
  return total;
}

int cost_of(const Node& node, const NameTypes& names) {
  int total = 0;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    if (node.has_default(i)) {
      continue;
    }
    const std::optional<int> cost = cost_of(node.arguments[i], parameter.type, *node.op, names);
    if (!cost) {
      throw InputError(
          formatted("the argument '{}' cannot be {}", parameter.name, to_text(node.arguments[i])));
    }
    total += *cost;
  }
  return total;
}

std::vector<const Operator*> candidates_for(const Token& word) {
  std::string_view name = word.text;
  for (const std::string_view prefix : {"torch.ops.", "aten.", "aten::"}) {
    if (name.starts_with(prefix)) {
      name.remove_prefix(prefix.size());
    }
  }
  const std::vector<std::string_view> parts = split(name, '.');
  const std::vector<Operator>& overloads =
      overloads_of(parts[0] == "unique" ? "_unique2" : parts[0]);
  if (overloads.empty() || parts.size() > 2) {
    // "torch.fft.fft" and "x.abs" are nearest to what follows their last dot.
    throw SyntaxError(word.offset, parts.size() > 1 && !overloads_of(parts.back()).empty()
                                       ? formatted("unknown operator '{}'; did you mean '{}'?",
                                                   name, parts.back())
                                       : unknown_name("operator", name, all_operator_names()));
  }
  const auto overload_name = [](const Operator& op) {
    return op.overload.empty() ? "default" : op.overload;
  };
  std::vector<const Operator*> candidates;
  for (const Operator& op : overloads) {
    if (parts.size() == 1 || overload_name(op) == parts[1]) {
      candidates.push_back(&op);
    }
  }
  if (candidates.empty()) {
    throw SyntaxError(word.offset + word.text.size() - parts[1].size(),
                      unknown_name("overload", parts[1], mapped(overloads, overload_name)));
  }
  return candidates;
}

// The unnamed overload wins whenever it fits, since skew writes it without a suffix.
Node resolve(const Token& word, const Arguments& arguments, const NameTypes& names) {
  const auto takes_out = [](const Operator* op) {
    return std::ranges::any_of(op->parameters, [](const Parameter& parameter) {
      return parameter.written && parameter.keyword_only;
    });
  };
  const std::vector<const Operator*> candidates = candidates_for(word);
  std::optional<Node> best;
  int least = std::numeric_limits<int>::max();
  std::vector<std::string> objections;
  for (const Operator* op : candidates) {
    try {
      Node node = make_node(*op, arguments.positional, arguments.named);
      const int cost = cost_of(node, names);
      if (op->overload.empty()) {
        return node;
      }
      if (cost < least) {
        least = cost;
        best = std::move(node);
      }
    } catch (const InputError& error) {
      if (!takes_out(op) || std::ranges::all_of(candidates, takes_out)) {
        objections.push_back(formatted("{}\n  in {}", error.what(), op->schema));
      }
    }
  }
  if (!best) {
    throw SyntaxError(word.offset, objections.size() == 1
                                       ? objections[0]
                                       : formatted("no overload of {} fits:\n- {}", word.text,
                                                   join(objections, "\n- ")));
  }
  return std::move(*best);
}

Arguments parse_arguments(Tokens& tokens, const NameTypes& names) {
  Arguments arguments;
  tokens.expect("(");
  while (!tokens.accept(")")) {
    if (tokens.peek().kind == Token::Kind::word && tokens.at("=", 1)) {
      std::string name(tokens.next().text);
      tokens.next();
      arguments.named.emplace_back(std::move(name), parse_expr(tokens, names));
    } else if (arguments.named.empty()) {
      arguments.positional.push_back(parse_expr(tokens, names));
    } else {
      tokens.expected("an argument with a name");
    }
    if (!tokens.accept(",") && !tokens.at(")")) {
      tokens.expected("',' or ')'");
    }
  }
  return arguments;
}

std::vector<Token> parse_results(Tokens& tokens) {
  std::vector<Token> results;
  if (tokens.at("=", 1) || tokens.at(",", 1)) {
    while (!tokens.accept("=")) {
      if (tokens.peek().kind != Token::Kind::word) {
        tokens.expected("a name");
      }
      results.push_back(tokens.next());
      if (!tokens.accept(",") && !tokens.at("=")) {
        tokens.expected("',' or '='");
      }
    }
  }
  return results;
}

// `max(n, 1)` is arithmetic, and `max(x, 1)` on a tensor is ATen's.
bool starts_operator(const Tokens& tokens, const NameTypes& names) {
  if (tokens.peek().kind != Token::Kind::word || !tokens.at("(", 1)) {
    return false;
  }
  const std::optional<Form> form = form_names.find(tokens.peek().text);
  if (form == Form::minimum || form == Form::maximum) {
    const auto first = names.find(tokens.peek(2).text);
    return first != names.end() && first->second == BaseType::tensor;
  }
  return !form;
}

Node parse_let(Tokens& tokens, const NameTypes& names) {
  const size_t start = tokens.peek().offset;
  Expr value = parse_expr(tokens, names);
  if (!value.is_name() && !is_number_type(type_of(value, names))) {
    throw SyntaxError(start, "expected an operator call or arithmetic on numbers");
  }
  return make_node(operator_named("let"), {std::move(value)});
}

void define_results(Node& node, const std::vector<Token>& results, NameTypes& names) {
  const std::vector<Type>& types = node.op->results;
  const bool fewer_allowed = node.op->traits.optional_results && results.size() < types.size();
  if (!results.empty() && results.size() != types.size() && !fewer_allowed &&
      !node.op->returns_list()) {
    throw SyntaxError(results[0].offset, formatted("{} returns {}, not {}", node.op->full_name(),
                                                   counted(types.size(), "value"), results.size()));
  }
  for (size_t i = 0; i < results.size(); ++i) {
    std::string name(results[i].text);
    if (name == "_") {
      name = formatted("_{}", names.size());
    }
    while (results[i].text == "_" && names.contains(name)) {
      name += '_';
    }
    check_new_name(name, results[i].offset, names);
    const BaseType type = node.op->kind == OperatorKind::let
                              ? type_of(node.arguments[0], names)
                              : types[std::min(i, types.size() - 1)].base;
    names.emplace(name, type);
    node.results.push_back(std::move(name));
  }
}

}  // namespace

std::optional<Node> parse_node(std::string_view line, NameTypes& names) {
  Tokens tokens(line);
  if (tokens.at_end()) {
    return std::nullopt;
  }
  const std::vector<Token> results = parse_results(tokens);
  Node node;
  if (starts_operator(tokens, names)) {
    const Token& word = tokens.next();
    candidates_for(word);  // A misspelt operator is reported before its arguments.
    node = resolve(word, parse_arguments(tokens, names), names);
  } else if (results.empty()) {
    tokens.expected("a line such as y = relu(x)");
  } else {
    node = parse_let(tokens, names);
  }
  if (tokens.accept("as")) {
    const Token& word = tokens.next();
    const std::optional<Spelling> spelling = spelling_names.find(word.text);
    if (!spelling) {
      throw SyntaxError(word.offset, unknown_name("spelling", word.text, spelling_names.all()));
    }
    node.spelling = *spelling;
  }
  if (!tokens.at_end()) {
    tokens.expected("the end of the line");
  }
  define_results(node, results, names);
  return node;
}

}  // namespace skew

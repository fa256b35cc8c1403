#include "graph/syntax/expr_parser.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <optional>

#include "base/algorithm.h"
#include "graph/case/evaluate.h"

namespace skew {
namespace {

constexpr int deepest_nesting = 200;

std::optional<Value> constant_named(std::string_view word) {
  constexpr std::string_view prefix = "torch.";
  if (word.starts_with(prefix)) {
    word.remove_prefix(prefix.size());
  }
  if (word == "None") {
    return Value();
  }
  if (word == "True" || word == "true" || word == "False" || word == "false") {
    return Value(word == "True" || word == "true");
  }
  if (word == "inf" || word == "nan") {
    using Limits = std::numeric_limits<double>;
    return Value(word == "inf" ? Limits::infinity() : Limits::quiet_NaN());
  }
  if (const std::optional<Keyword> keyword = keyword_names.find(word)) {
    return Value(*keyword);
  }
  if (const std::optional<DType> dtype = dtype_names.find(word)) {
    return Value(*dtype);
  }
  return std::nullopt;
}

class Parser {
 public:
  Parser(Tokens& tokens, const NameTypes& names) : tokens_(tokens), names_(names) {}

  Expr expression(int least_precedence, int depth) {
    const size_t start = tokens_.peek().offset;
    Expr left = prefixed(depth);
    std::optional<Expr> compared;  // The right side of the last comparison, for `a < b < c`.
    for (std::optional<Form> form = infix(); form && precedence(*form) >= least_precedence;
         form = infix()) {
      tokens_.next();
      const size_t right_start = tokens_.peek().offset;
      Expr right = number(expression(precedence(*form) + 1, ++depth), right_start);
      if (is_comparison(*form) && compared) {
        check_shareable(*compared, start);
        left = Expr(Form::both, {std::move(left), Expr(*form, {*compared, right})});
      } else {
        left = Expr(*form, {number(std::move(left), start), right});
      }
      compared = is_comparison(*form) ? std::optional(std::move(right)) : std::nullopt;
    }
    return left;
  }

 private:
  std::optional<Form> infix() const {
    const std::optional<Form> form = form_names.find(tokens_.peek().text);
    return form && is_infix(*form) ? form : std::nullopt;
  }

  // The middle of a chain is written out twice, so chains within chains would double at each level.
  static void check_shareable(const Expr& middle, size_t offset) {
    walk(middle, [&](const Expr& part) {
      if (part.form == Form::both) {
        throw SyntaxError(offset,
                          "the middle of a < b < c cannot hold 'and' or another such chain");
      }
    });
  }

  Expr number(Expr expr, size_t offset) const {
    const BaseType type = type_of(expr, names_);
    if (type == BaseType::tensor) {
      throw SyntaxError(offset,
                        formatted("'{}' is a tensor, and signs work on numbers only; use an "
                                  "operator on a line of its own, as in y = add(x, 1)",
                                  expr.name()));
    }
    if (!is_number_type(type)) {
      throw SyntaxError(offset, formatted("expected a number, found {}", to_text(expr)));
    }
    return expr;
  }

  Expr prefixed(int depth) {
    const size_t start = tokens_.peek().offset;
    if (depth > deepest_nesting) {
      throw SyntaxError(start,
                        formatted("an expression may nest {} deep at most", deepest_nesting));
    }
    if (tokens_.accept("+")) {
      return number(prefixed(depth + 1), start);
    }
    if (!tokens_.at("-") && !tokens_.at("not")) {
      return primary(depth);
    }
    const Form form = tokens_.next().text == "-" ? Form::negate : Form::opposite;
    if (form == Form::negate && tokens_.peek().needs_minus()) {
      return tokens_.next().value;
    }
    Expr operand = number(expression(precedence(form), depth + 1), start + 1);
    const auto* imaginary = operand.value.get<std::complex<double>>();
    if (form == Form::negate && imaginary != nullptr) {
      return 0.0 - *imaginary;
    }
    const bool negative_literal = form == Form::negate && operand.form == Form::literal;
    if (negative_literal && operand == std::numeric_limits<int64_t>::min()) {
      throw SyntaxError(start, "the number 9223372036854775808 is out of range");
    }
    return negative_literal ? Expr(apply(form, operand.value)) : Expr(form, {std::move(operand)});
  }

  Expr primary(int depth) {
    if (const Token& token = tokens_.peek(); token.needs_minus()) {
      throw SyntaxError(token.offset, formatted("the number {} is out of range", token.text));
    }
    if (tokens_.peek().kind == Token::Kind::literal) {
      return tokens_.next().value;
    }
    if (tokens_.accept("[")) {
      return Expr::list(items("]", depth));
    }
    if (tokens_.accept("(")) {
      if (tokens_.accept(")")) {
        return Expr::list(Exprs());
      }
      Exprs tuple{expression(0, depth + 1)};
      if (!tokens_.accept(",")) {
        tokens_.expect(")");
        return std::move(tuple[0]);
      }
      append(tuple, items(")", depth));
      return Expr::list(std::move(tuple));
    }
    if (tokens_.peek().kind != Token::Kind::word) {
      tokens_.expected("a value");
    }
    const Token& word = tokens_.next();
    return tokens_.accept("(") ? function(word, items(")", depth)) : named(word);
  }

  Exprs items(std::string_view closing, int depth) {
    Exprs found;
    while (!tokens_.accept(closing)) {
      found.push_back(expression(0, depth + 1));
      if (!tokens_.accept(",") && !tokens_.at(closing)) {
        tokens_.expected(formatted("',' or '{}'", closing));
      }
    }
    return found;
  }

  Expr named(const Token& word) const {
    if (names_.contains(word.text)) {
      return Expr::named(std::string(word.text));
    }
    if (std::optional<Value> constant = constant_named(word.text)) {
      return *constant;
    }
    if (const std::optional<DType> dtype = find_dtype(word.text)) {
      return *dtype;
    }
    std::vector<std::string> known = mapped(names_, [](const auto& entry) { return entry.first; });
    if (word.text.size() > 3) {
      append(known, dtype_names.all());
      append(known, keyword_names.all());
      append(known, std::array{"None", "True", "False"});
    }
    throw SyntaxError(word.offset, unknown_name("name", word.text, known));
  }

  Expr function(const Token& word, Exprs operands) const {
    const auto is_real_literal = [](const Expr& operand) { return operand.value.is_real(); };
    if (word.text == "complex" && operands.size() == 2 &&
        std::ranges::all_of(operands, is_real_literal)) {
      return std::complex<double>(operands[0].value.to_real(), operands[1].value.to_real());
    }
    const std::optional<Form> form = form_names.find(word.text);
    if (!form || !is_function(*form)) {
      throw SyntaxError(word.offset, not_a_function(word.text));
    }
    const bool extreme = form == Form::minimum || form == Form::maximum;
    const size_t wanted = extreme || form == Form::size || form == Form::stride ? 2 : 1;
    if (operands.size() != wanted) {
      throw SyntaxError(word.offset,
                        formatted("{} takes {}", word.text, counted(wanted, "argument")));
    }
    if (is_query(*form) && type_of(operands[0], names_) != BaseType::tensor) {
      throw SyntaxError(word.offset, formatted("{} takes a tensor first", word.text));
    }
    for (size_t i = is_query(*form) ? 1 : 0; i < operands.size(); ++i) {
      operands[i] = number(std::move(operands[i]), word.offset);
    }
    return {*form, std::move(operands)};
  }

  static std::string not_a_function(std::string_view name) {
    if (!overloads_of(name.substr(0, name.find('.'))).empty()) {
      return formatted("the operator {} needs a line of its own", name);
    }
    const auto first = static_cast<std::ptrdiff_t>(Form::minimum);
    return unknown_name("function", name,
                        {form_names.names.begin() + first, form_names.names.end()});
  }

  Tokens& tokens_;
  const NameTypes& names_;
};

BaseType type_of(const Value& literal) {
  return std::visit(Overloaded{
                        [](bool) { return BaseType::boolean; },
                        [](int64_t) { return BaseType::integer; },
                        [](double) { return BaseType::real; },
                        [](const std::complex<double>&) { return BaseType::scalar; },
                        [](const std::string&) { return BaseType::text; },
                        [](DType) { return BaseType::dtype; },
                        [](Keyword keyword) {
                          return keyword == Keyword::strided ? BaseType::layout
                                                             : BaseType::memory_format;
                        },
                        [](const auto&) { return BaseType::opaque; },
                    },
                    literal.data);
}

}  // namespace

Expr parse_expr(Tokens& tokens, const NameTypes& names) {
  return Parser(tokens, names).expression(0, 0);
}

Expr parse_expr(std::string_view text, const NameTypes& names) {
  Tokens tokens(text);
  Expr expr = parse_expr(tokens, names);
  if (!tokens.at_end()) {
    tokens.expected("the end of the expression");
  }
  return expr;
}

bool is_number_type(BaseType type) {
  return type >= BaseType::scalar && type <= BaseType::boolean;
}

BaseType type_of(const Expr& expr, const NameTypes& names) {
  if (is_comparison(expr.form) || expr.form == Form::opposite) {
    return BaseType::boolean;
  }
  if (is_query(expr.form) || expr.form == Form::to_int) {
    return BaseType::integer;
  }
  switch (expr.form) {
    case Form::literal:
      return type_of(expr.value);
    case Form::name:
      return names.at(expr.name());
    case Form::list:
      return BaseType::opaque;
    case Form::divide:
    case Form::to_float:
      return BaseType::real;
    default:
      const auto types =
          mapped(expr.operands, [&](const Expr& part) { return type_of(part, names); });
      const bool logical = expr.form == Form::both || expr.form == Form::either;
      if (types.front() != types.back() || (types.front() == BaseType::boolean && !logical)) {
        return BaseType::scalar;
      }
      return types.front();
  }
}

void check_new_name(std::string_view name, size_t offset, const NameTypes& names) {
  constexpr std::array<std::string_view, 5> reserved{"and", "as", "not", "or", "with"};
  const auto is_letter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::ranges::all_of(name, is_letter)) {
    throw SyntaxError(offset, formatted("'{}' is not a name: use ASCII letters, digits and '_', "
                                        "and no digit first",
                                        one_line(name)));
  }
  if (contains(reserved, name) || constant_named(name)) {
    throw SyntaxError(offset, formatted("'{}' is a reserved word", name));
  }
  if (names.contains(name)) {
    throw SyntaxError(offset, formatted("'{}' is already defined", name));
  }
}

}  // namespace skew

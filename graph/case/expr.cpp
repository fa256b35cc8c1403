#include "graph/case/expr.h"

#include "base/algorithm.h"
#include "graph/case/evaluate.h"

namespace skew {

int precedence(Form form) {
  if (is_comparison(form)) {
    return 4;
  }
  switch (form) {
    case Form::either:
      return 1;
    case Form::both:
      return 2;
    case Form::opposite:
      return 3;
    case Form::add:
    case Form::subtract:
      return 5;
    case Form::negate:
      return 7;
    default:
      return is_infix(form) ? 6 : 8;
  }
}

Expr::Expr(Value literal) {
  if (const auto* items = literal.get<Values>()) {
    form = Form::list;
    operands.assign(items->begin(), items->end());
  } else {
    value = std::move(literal);
  }
}

Expr Expr::named(std::string name) {
  Expr expr(std::move(name));
  expr.form = Form::name;
  return expr;
}

Expr Expr::list(IntSpan numbers) {
  return list(Exprs(numbers.begin(), numbers.end()));
}

bool Expr::operator==(const Expr& other) const {
  return form == other.form && value == other.value && operands == other.operands;
}

Expr combine(Form form, Expr left, Expr right) {
  if (left.is_integer() && right.is_integer()) {
    return apply(form, left.value, right.value);
  }
  Expr expr(form, {});
  expr.operands.push_back(std::move(left));
  expr.operands.push_back(std::move(right));
  return expr;
}

Expr operator+(Expr left, Expr right) {
  if (left == 0 || right == 0) {
    return left == 0 ? std::move(right) : std::move(left);
  }
  return combine(Form::add, std::move(left), std::move(right));
}

Expr operator-(Expr left, Expr right) {
  return right == 0 ? std::move(left) : combine(Form::subtract, std::move(left), std::move(right));
}

Expr operator*(Expr left, Expr right) {
  if (left == 1 || right == 0) {
    return right;
  }
  if (right == 1 || left == 0) {
    return left;
  }
  return combine(Form::multiply, std::move(left), std::move(right));
}

std::string to_text(const Expr& expr, const SpecialText& special) {
  if (std::string text = special ? special(expr) : ""; !text.empty()) {
    return text;
  }
  const auto whole = [&](const Expr& operand) { return to_text(operand, special); };
  const auto bound = [&](const Expr& operand, int least) {
    return precedence(operand.form) < least ? formatted("({})", whole(operand)) : whole(operand);
  };
  const std::string_view symbol = form_names[expr.form];
  const int level = precedence(expr.form);
  if (is_infix(expr.form)) {
    // Python would chain `a < b == c`, so a comparison inside another keeps its parentheses.
    return formatted("{} {} {}",
                     bound(expr.operands[0], is_comparison(expr.form) ? level + 1 : level), symbol,
                     bound(expr.operands[1], level + 1));
  }
  switch (expr.form) {
    case Form::literal:
      return to_text(expr.value);
    case Form::name:
      return expr.name();
    case Form::list:
      return formatted("[{}]", join(expr.operands, ", ", whole));
    case Form::negate:
      return formatted("-{}", bound(expr.operands[0], level));
    case Form::opposite:
      return formatted("not {}", bound(expr.operands[0], level));
    default:
      return formatted("{}({})", symbol, join(expr.operands, ", ", whole));
  }
}

}  // namespace skew

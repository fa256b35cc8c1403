#include "generator/choices.h"
#include "graph/case/evaluate.h"
#include "graph/case/version_range.h"
#include "graph/syntax/expr_parser.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

NameTypes two_integers() {
  return {{"a", BaseType::integer}, {"b", BaseType::integer}};
}

std::string value_of(std::string_view text) {
  return to_text(evaluate(parse_expr(text, two_integers()), {{"a", 7}, {"b", -2}}));
}

Expr random_expr(Choices& choices, int depth) {
  if (depth == 0) {
    return choices.pick<Expr>({Expr::named("a"), Expr::named("b"), choices.between(-3, 9), 0.5});
  }
  const auto form = static_cast<Form>(
      choices.between(static_cast<int>(Form::add), static_cast<int>(Form::to_float)));
  if (form == Form::negate) {
    return {form, {Expr(Form::add, {random_expr(choices, depth - 1), 1})}};
  }
  if (form == Form::opposite || form >= Form::to_int) {
    return {form, {random_expr(choices, depth - 1)}};
  }
  return {form, {random_expr(choices, depth - 1), random_expr(choices, depth - 1)}};
}

TEST(Expr, DividesAsPythonDoes) {
  EXPECT_EQ(value_of("a // b"), "-4");
  EXPECT_EQ(value_of("a % b"), "-1");
  EXPECT_EQ(value_of("a / b"), "-3.5");
  EXPECT_EQ(value_of("-7.5 // 2"), "-4.0");
  EXPECT_EQ(value_of("(a + 3) // 4 * 4"), "8");
}

TEST(Expr, KeepsIntsFloatsAndBoolsApart) {
  EXPECT_EQ(value_of("min(2, 2.5)"), "2");
  EXPECT_EQ(value_of("2 * 1.0"), "2.0");
  EXPECT_EQ(value_of("True + True"), "2");
  EXPECT_EQ(value_of("b < 0 < a"), "True");
  EXPECT_EQ(value_of("b < a < 3"), "False");
}

TEST(Expr, RaisesOnOverflowAndDivisionByZero) {
  EXPECT_THROW(value_of("9223372036854775807 + a"), ProgramError);
  EXPECT_THROW(value_of("a // (b + 2)"), ProgramError);
  EXPECT_THROW(value_of("int(inf)"), ProgramError);
  EXPECT_EQ(value_of("a > 0 or 1 // 0"), "True");
}

TEST(Expr, ReadsBackWhatItPrints) {
  Choices choices(1);
  for (int i = 0; i < 2000; ++i) {
    const Expr expr = random_expr(choices, 1 + (i % 4));
    ASSERT_EQ(parse_expr(to_text(expr), two_integers()), expr) << to_text(expr);
  }
}

TEST(Expr, RefusesNestingThatWouldOverflowTheStack) {
  EXPECT_THAT(input_error_of([] { parse_expr(std::string(100000, '('), {}); }), HasSubstr("nest"));
  EXPECT_THAT(input_error_of([] { parse_expr(join(std::vector(100000, 1), "+"), {}); }),
              HasSubstr("nest"));
}

TEST(Expr, ReadsBackUnusualLiterals) {
  for (const char* text : {"-nan", "complex(nan, -0.0)", "a - -9223372036854775808"}) {
    const Expr expr = parse_expr(text, two_integers());
    EXPECT_EQ(parse_expr(to_text(expr), two_integers()), expr) << text;
  }
  EXPECT_EQ(value_of("-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(value_of("not 2j"), "False");
}

TEST(Expr, RefusesWhatItCouldNotPrint) {
  const auto error_of = [](const char* text) {
    return input_error_of([&] { parse_expr(text, two_integers()); });
  };
  EXPECT_THAT(error_of("a - 9223372036854775808"), HasSubstr("out of range"));
  EXPECT_THAT(error_of("--9223372036854775808"), HasSubstr("out of range"));
  EXPECT_THAT(error_of("'\x01'"), HasSubstr("control character"));
  EXPECT_THAT(error_of("a < (a < b < a) < b"), HasSubstr("another such chain"));
}

TEST(VersionRange, ComparesOnlyThePartsThatABoundNames) {
  EXPECT_TRUE(version_in_range("2.11.1+cu130", "<=2.11"));
  EXPECT_FALSE(version_in_range("2.14.1", "<=2.11"));
  EXPECT_TRUE(version_in_range("2.10.0", ">2.9, <2.12"));
  EXPECT_TRUE(version_in_range("2.10.0", "2.10"));
  EXPECT_FALSE(version_in_range("2.1.0", "2.10"));
  EXPECT_THROW(version_in_range("2.10.0", "newest"), InputError);
}

}  // namespace
}  // namespace skew::tests

// `skew_fuzz_size_parser`: any bytes get a syntax error that points into them, or are an expression
// that survives being printed and parsed again, and whose value has the type that the parser gave.
#include <limits>
#include <optional>

#include "fuzz/libfuzzer/entries/property.h"
#include "graph/case/evaluate.h"
#include "graph/syntax/expr_parser.h"

namespace skew {
namespace {

const NameTypes& names() {
  static const NameTypes types{{"a", BaseType::integer},
                               {"b", BaseType::integer},
                               {"x", BaseType::real},
                               {"p", BaseType::boolean},
                               {"t", BaseType::tensor}};
  return types;
}

std::optional<Expr> parse_or_refuse(std::string_view text) {
  try {
    return parse_expr(text, names());
  } catch (const SyntaxError& error) {
    require(error.offset() <= text.size(), "an error points into the text", error.what());
    return std::nullopt;
  }
}

void check_round_trip(const Expr& expr) {
  const std::string printed = to_text(expr);
  try {
    const Expr again = parse_expr(printed, names());
    require(again == expr, "an expression that is printed and parsed again is the same",
            formatted("{}\nbecame\n{}", printed, to_text(again)));
  } catch (const SyntaxError& error) {
    // Printing spells out `a < b < c` and `2j`, which can take it past the limit on nesting.
    const bool too_deep = std::string_view(error.what()).find("may nest") != std::string_view::npos;
    require(too_deep, "what skew prints, it can parse", formatted("{}\n{}", printed, error.what()));
  }
}

// `t` stays unbound, so a query raises.
void check_type(const Expr& expr, const Scope& scope) {
  const BaseType type = type_of(expr, names());
  try {
    const Value value = evaluate(expr, scope);
    require(!is_number_type(type) || type == BaseType::scalar || type_of(Expr(value), {}) == type,
            "a value has the type of its expression",
            formatted("{} is {}", to_text(expr), to_text(value)));
  } catch (const ProgramError& error) {
    require(*error.what() != '\0', "an error has a message", to_text(expr));
  }
}

}  // namespace
}  // namespace skew

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace skew;
  using Limits = std::numeric_limits<int64_t>;
  if (const auto expr = parse_or_refuse({reinterpret_cast<const char*>(data), size})) {
    check_round_trip(*expr);
    check_type(*expr, {{"a", 7}, {"b", -2}, {"x", 0.5}, {"p", true}});
    check_type(*expr, {{"a", Limits::min()}, {"b", Limits::max()}, {"x", -1e300}, {"p", false}});
  }
  return 0;
}

#include "fuzz/commands/option_flag.h"

#include "graph/case/options.h"
#include "graph/case/precision.h"
#include "graph/syntax/expr_parser.h"
#include "targets/selection.h"

namespace skew {
namespace {

Value value_of(const std::string& text) {
  if (text == "true" || text == "false") {
    return text == "true";
  }
  try {
    const Expr expr = parse_expr(text, {});
    const bool is_quoted = text.starts_with('"') && expr.value.is<std::string>();
    return expr.value.is_real() || is_quoted ? expr.value : text;
  } catch (const SyntaxError&) {
    return text;
  }
}

}  // namespace

void add_option(const std::string& assignment, Options& options) {
  const size_t equals = assignment.find('=');
  const std::string name = assignment.substr(0, equals);
  if (equals == std::string::npos || name.find('.') == std::string::npos) {
    throw InputError(
        formatted("{} is not NAME=VALUE, as in inductor.cpp.simdlen=256", in_quotes(assignment)));
  }
  const Value value = value_of(assignment.substr(equals + 1));
  if (is_precision_option(name) || name == attention_option || name == user_kernel_option) {
    check_case_option(name, value);
  }
  check_option(name, value);
  options[name] = value;
}

}  // namespace skew

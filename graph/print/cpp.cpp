#include "graph/print/cpp.h"

#include <array>
#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/print/source_names.h"

namespace skew {
namespace {

constexpr std::string_view cpp_reserved_words =
    "alignas alignof asm auto bitand bitor break case catch char class compl concept const "
    "constexpr continue decltype default delete do double else enum explicit export extern float "
    "for friend goto if inline int long mutable namespace new noexcept nullptr operator private "
    "protected public register requires return short signed sizeof static struct switch template "
    "this throw try typedef typeid typename union unsigned using virtual void volatile while xor "
    "errno linux unix NULL NAN INFINITY I EOF "
    "apply at check eager inputs ints ops scalar skew std sym_ints tensor user_kernel value "
    "wrapped "
    "Form Value";

// By Form, from `add` on.
constexpr std::array<std::string_view, 20> enumerators{
    "add",       "subtract", "multiply",   "divide",  "floor_divide",  "modulo",  "equal",
    "not_equal", "less",     "less_equal", "greater", "greater_equal", "both",    "either",
    "negate",    "opposite", "minimum",    "maximum", "to_int",        "to_float"};

constexpr std::array<std::string_view, 12> aten_dtypes{
    "Bool", "Byte",     "Char",  "Short",  "Int",          "Long",
    "Half", "BFloat16", "Float", "Double", "ComplexFloat", "ComplexDouble"};

constexpr std::array<std::string_view, 5> aten_keywords{
    "MemoryFormat::Contiguous", "MemoryFormat::Preserve", "MemoryFormat::ChannelsLast",
    "MemoryFormat::ChannelsLast3d", "kStrided"};

std::string cpp_real_literal(double number) {
  if (std::isfinite(number)) {
    return real_text(number);
  }
  return std::isnan(number) ? "double{NAN}" : formatted("{}HUGE_VAL", number < 0 ? "-" : "");
}

std::string literal_text(const Value& value) {
  return std::visit(
      Overloaded{
          [](None) -> std::string { return "std::nullopt"; },
          [](bool truth) -> std::string { return truth ? "true" : "false"; },
          [](int64_t number) -> std::string {
            return number == std::numeric_limits<int64_t>::min() ? "INT64_MIN"
                                                                 : std::to_string(number);
          },
          [](double number) { return cpp_real_literal(number); },
          [](const std::complex<double>& number) {
            return formatted("std::complex<double>({}, {})", cpp_real_literal(number.real()),
                             cpp_real_literal(number.imag()));
          },
          [](DType dtype) { return formatted("at::k{}", aten_dtypes[static_cast<size_t>(dtype)]); },
          [](Keyword word) {
            return formatted("at::{}", aten_keywords[static_cast<size_t>(word)]);
          },
          [&](const auto&) { return to_text(value); },
      },
      value.data);
}

// Python's numbers change type at run time and divide differently, so arithmetic stays on Values.
std::string number_text(const Expr& expr) {
  const Exprs& operands = expr.operands;
  if (expr.form == Form::literal || expr.is_name()) {
    return expr.is_name() ? expr.name() : literal_text(expr.value);
  }
  if (is_query(expr.form)) {
    std::string dim;
    if (operands.size() > 1) {
      dim = number_text(operands[1]);
      dim = operands[1].is_integer() ? dim : formatted("Value({}).to_integer()", dim);
    }
    return formatted("{}.{}({})", operands[0].name(), form_names[expr.form], dim);
  }
  if (expr.form == Form::both || expr.form == Form::either) {
    return formatted("({}Value({}).to_bool() ? Value({}) : Value({}))",
                     expr.form == Form::both ? "" : "!", number_text(operands[0]),
                     number_text(operands[1]), number_text(operands[0]));
  }
  return formatted("apply(Form::{}, {})",
                   enumerators[static_cast<size_t>(expr.form) - static_cast<size_t>(Form::add)],
                   join(operands, ", ", number_text));
}

class Printer {
 public:
  explicit Printer(const Case& test) : test_(test) {}

  std::string function() {
    std::string text =
        "skew::Values eager(const skew::Scope& inputs) {\n"
        "  using namespace skew::printed;\n"
        "  using skew::Form, skew::Value;\n";
    for (const Input& input : test_.inputs) {
      text += formatted("  at::Tensor {0} = tensor(inputs, \"{0}\");\n", input.name);
      tensors_.push_back(input.name);
    }
    for (const std::string& name : scalar_arguments(test_)) {
      text += formatted("  Value {0} = inputs.at(\"{0}\");\n", name);
    }
    for (const Node& node : test_.graph.nodes) {
      text += formatted("  {}\n", statement(node));
    }
    const auto output = [&](const std::string& name) {
      return contains(tensors_, name) ? formatted("value({})", name) : name;
    };
    return text + formatted("  return {{{}}};\n}}\n", join(test_.graph.outputs, ", ", output));
  }

 private:
  std::string item(const Expr& expr, BaseType type) const {
    if (expr.is_none() || (expr.is_name() && contains(tensors_, expr.name()))) {
      return number_text(expr);
    }
    const std::string text = number_text(expr);
    const bool native = is_query(expr.form) ||
                        (expr.form == Form::literal && !expr.value.is<std::complex<double>>());
    std::string scalar = native ? text : formatted("scalar({})", text);
    switch (type) {
      case BaseType::tensor:
        return formatted("wrapped({})", scalar);
      case BaseType::integer:
        return native ? text : text + ".to_integer()";
      case BaseType::real:
        return native ? text : text + ".to_real()";
      case BaseType::boolean:
        return native ? text : text + ".to_bool()";
      case BaseType::device:
        return formatted("at::Device({})", text);
      default:
        return scalar;
    }
  }

  std::string argument(const Expr& expr, const Parameter& parameter) const {
    const Type& type = parameter.type;
    if (!expr.is_list()) {
      return item(expr, type.base);
    }
    const std::string items =
        join(expr.operands, ", ", [&](const Expr& part) { return item(part, type.base); });
    switch (type.base) {
      case BaseType::tensor:
        return formatted("{}({{{}}})",
                         type.optional_items ? "c10::List<std::optional<at::Tensor>>"
                                             : "std::vector<at::Tensor>",
                         items);
      case BaseType::integer:
        return formatted("{}({{{}}})", parameter.symbolic ? "sym_ints" : "ints", items);
      case BaseType::real:
        return formatted("at::ArrayRef<double>({{{}}})", items);
      default:
        return formatted("{{{}}}", items);
    }
  }

  std::string call(const Node& node) const {
    std::vector<std::string> arguments;
    arguments.reserve(node.arguments.size());
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      arguments.push_back(argument(node.arguments[i], node.op->parameters[i]));
    }
    const Operator& op = *node.op;
    const std::string callee =
        op.kind != OperatorKind::aten
            ? op.name
            : formatted("ops::{}{}{}::call", op.name, op.overload.empty() ? "" : "_", op.overload);
    return formatted("{}({})", callee, join(arguments, ", "));
  }

  std::string statement(const Node& node) {
    const Operator& op = *node.op;
    if (op.kind == OperatorKind::boundary) {
      return "// A piece ends here.";
    }
    if (node.results.empty()) {
      return op.kind == OperatorKind::let ? "" : call(node) + ";";
    }
    if (op.kind == OperatorKind::let && node.arguments[0].is_name() &&
        contains(tensors_, node.arguments[0].name())) {
      tensors_.push_back(node.results[0]);
      return formatted("at::Tensor {} = {};", node.results[0], node.arguments[0].name());
    }
    if (op.kind == OperatorKind::let) {
      return formatted("Value {} = {};", node.results[0], number_text(node.arguments[0]));
    }
    const bool several = op.returns_list() || op.results.size() > 1;
    const std::string whole = several ? formatted("results_{}", node.results[0]) : call(node);
    std::vector<std::string> lines;
    if (several) {
      lines.push_back(formatted("auto {} = {};", whole, call(node)));
    }
    for (size_t i = 0; i < node.results.size(); ++i) {
      std::string part = whole;
      if (several) {
        part = op.returns_list() ? formatted("{}.at({})", whole, i)
                                 : formatted("std::get<{}>({})", i, whole);
      }
      if (op.results[std::min(i, op.results.size() - 1)].base == BaseType::tensor) {
        lines.push_back(formatted("at::Tensor {} = {};", node.results[i], part));
        tensors_.push_back(node.results[i]);
      } else {
        lines.push_back(formatted("Value {} = value(at::Scalar({}));", node.results[i], part));
      }
    }
    return join(lines, "\n  ");
  }

  const Case& test_;
  std::vector<std::string> tensors_;
};

}  // namespace

Case with_cpp_names(const Case& test) {
  return avoiding_names(test, cpp_reserved_words);
}

std::string cpp_function(const Case& test) {
  return Printer(with_explicit_devices(test)).function();
}

}  // namespace skew

#include "graph/print/python.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/edit.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "graph/print/python_homes.h"
#include "graph/print/python_inputs.h"
#include "graph/print/python_package.h"
#include "graph/print/python_precision.h"
#include "graph/print/python_regions.h"
#include "graph/print/python_wrappers.h"
#include "graph/print/source_names.h"

namespace skew {
namespace {

constexpr std::string_view reserved_words =
    "assert async await break class continue def del elif else except finally for from global if "
    "import in is lambda nonlocal pass raise return try while yield __debug__ "
    // Those of Python's own that printed code uses.
    "abs all any bool complex dict enumerate float getattr globals int isinstance len list max min "
    "print range repr str sum super tuple type zip "
    "Any contextlib ctypes os pkgutil signal sys tempfile tl torch traceback triton unittest "
    // Those that skew prints.
    "BACKWARD CALLS INPUTS ON_GPU PRECISION SEED SETTINGS TARGET actual cache compiled "
    "expected function grads program result run self storages "
    "CALLEES KeyError Model RESTARTS classmethod functools id io map read_homes reversed "
    "staticmethod "
    "target vars";

// And those that the printed parts of the Python package define.
const std::string& all_reserved_words() {
  static const std::string words = [] {
    std::string all(reserved_words);
    for (const auto& [path, text] : python_package()) {
      if (path.starts_with("printed/") || path.starts_with("adapters/")) {
        all += " " + join(names_defined_in(text), " ");
      }
    }
    return all;
  }();
  return words;
}

std::string real_literal(double number) {
  return std::isfinite(number) ? real_text(number) : formatted("float(\"{}\")", real_text(number));
}

// Inductor pastes an operator's strings into C++ as they are. No mode, device or einsum equation
// holds any other character, so only a message or a string that was invalid anyway changes.
std::string harmless(std::string text) {
  std::ranges::replace_if(
      text,
      [](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) == 0 &&
               !contains(std::string_view(" ,-.:>"), letter);
      },
      '_');
  return text;
}

std::string special_text(const Expr& expr) {
  if (const auto* text = expr.value.get<std::string>(); text != nullptr && !expr.is_name()) {
    return in_quotes(harmless(*text));
  }
  if (is_query(expr.form)) {
    return formatted("{}.{}({})", expr.operands[0].name(), form_names[expr.form],
                     join(std::span(expr.operands).subspan(1), ", ", python_text));
  }
  if (expr.value.is<DType>() || expr.value.is<Keyword>()) {
    return "torch." + to_text(expr.value);
  }
  if (const auto* number = expr.value.get<std::complex<double>>()) {
    return formatted("complex({}, {})", real_literal(number->real()), real_literal(number->imag()));
  }
  return expr.value.is<double>() ? real_literal(expr.value.as<double>()) : "";
}

std::vector<std::string> python_argument_texts(const Node& node) {
  std::vector<std::string> texts =
      argument_texts(node, [&](size_t position) { return python_text(node.arguments[position]); });
  for (std::string& text : texts) {
    if (constexpr std::string_view keyword = "from="; text.starts_with(keyword)) {
      text = formatted("**{{\"from\": {}}}", text.substr(keyword.size()));
    }
  }
  return texts;
}

bool has_only_defaults_from(const Node& node, size_t first) {
  for (size_t i = first; i < node.arguments.size(); ++i) {
    if (!node.has_default(i)) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> as_subscript(const Node& node) {
  if (node.op->full_name() != "slice.Tensor" || !node.arguments[1].is_integer() ||
      std::abs(node.arguments[1].integer()) > 16) {
    return std::nullopt;
  }
  const auto bound = [&](size_t i) {
    return node.has_default(i) ? "" : python_text(node.arguments[i]);
  };
  const int64_t dim = node.arguments[1].integer();
  std::vector<std::string> parts(dim < 0 ? -dim : dim + 1, ":");
  (dim < 0 ? parts.front() : parts.back()) =
      formatted("{}:{}{}{}", bound(2), bound(3), node.has_default(4) ? "" : ":", bound(4));
  return formatted("{}[{}{}]", node.arguments[0].name(), dim < 0 ? "..., " : "", join(parts, ", "));
}

// With a number on its left, a sign calls another operator: `2 / x` is `x.reciprocal() * 2`.
std::optional<std::string> as_symbol(const Node& node) {
  const std::string& symbol = node.op->traits.python.symbol;
  if (symbol.empty() || node.arguments.size() < 2 || !node.arguments[0].is_name() ||
      !has_only_defaults_from(node, 2)) {
    return as_subscript(node);
  }
  const std::string right = python_text(node.arguments[1]);
  const bool bare = precedence(node.arguments[1].form) >= precedence(Form::negate);
  return formatted("{} {} {}", node.arguments[0].name(), symbol,
                   bare ? right : formatted("({})", right));
}

bool takes_out(const Node& node, bool (*named)(const std::string&)) {
  return std::ranges::any_of(node.op->parameters, [&](const Parameter& parameter) {
    return parameter.written && parameter.keyword_only && named(parameter.name);
  });
}

std::optional<std::string> as_method(const Node& node) {
  if (!node.op->traits.python.method || !node.arguments[0].is_name() ||
      node.op->parameters[0].type.base != BaseType::tensor ||
      takes_out(node, [](const std::string&) { return true; })) {
    return std::nullopt;
  }
  const std::vector<std::string> texts = python_argument_texts(node);
  return formatted("{}.{}({})", texts[0], node.op->name, join(std::span(texts).subspan(1), ", "));
}

// Python's `unique` returns just what was asked for, and ATen's always three tensors.
bool names_requested_results(const Node& node) {
  const bool inverse = node.argument("return_inverse") == true;
  const bool counts = node.argument("return_counts") == true;
  return node.results.size() == 1U + (inverse ? 1 : 0) + (counts ? 1 : 0) && (inverse || !counts);
}

// These functions of torch.nn.functional take less than their operators do.
bool is_beyond_python_wrapper(const Node& node) {
  if (node.op->name == "hardtanh") {
    const Expr& lowest = node.argument("min_val");
    const Expr& highest = node.argument("max_val");
    return !lowest.value.is_real() || !highest.value.is_real() ||
           lowest.value.to_real() > highest.value.to_real();
  }
  return node.op->name == "layer_norm" && node.argument("cudnn_enable") != true;
}

std::optional<std::string> as_function(const Node& node) {
  const Traits& traits = node.op->traits;
  if (std::optional<std::string> wrapped = as_wrapper(node)) {
    return wrapped;
  }
  if (traits.python.function.empty() ||
      (takes_out(node, [](const std::string&) { return true; }) && !python_takes_out(*node.op)) ||
      (traits.optional_results && !names_requested_results(node)) ||
      takes_out(node, [](const std::string& name) { return name != "out"; }) ||
      is_beyond_python_wrapper(node)) {
    return std::nullopt;
  }
  return formatted("{}({})", traits.python.function, join(python_argument_texts(node), ", "));
}

std::string as_aten(const Node& node) {
  const Operator& op = *node.op;
  std::string call =
      formatted("torch.ops.aten.{}.{}({})", op.name, op.overload.empty() ? "default" : op.overload,
                join(python_argument_texts(node), ", "));
  if (op.overload == "from") {
    call =
        formatted("getattr(torch.ops.aten.{}, \"from\"){}", op.name, call.substr(call.find('(')));
  }
  if (op.traits.optional_results && node.results.size() < op.results.size()) {
    call += node.results.size() == 1 ? "[0]" : formatted("[:{}]", node.results.size());
  }
  return call;
}

std::string aten_call(const Node& node) {
  std::optional<std::string> text;
  switch (node.spelling) {
    case Spelling::aten:
      return as_aten(node);
    case Spelling::method:
      text = as_method(node);
      break;
    case Spelling::function:
      text = as_function(node);
      break;
    default:
      text = as_symbol(node);
  }
  text = text ? text : as_function(node);
  text = text ? text : as_method(node);
  return text ? *text : as_aten(node);
}

std::string call_text(const Node& node) {
  const std::string arguments = join(node.arguments, ", ", python_text);
  switch (node.op->kind) {
    case OperatorKind::let:
      return python_text(node.arguments[0]);
    case OperatorKind::check:
      return formatted("torch._check({})", arguments);
    case OperatorKind::boundary:
      return "torch._dynamo.graph_break()";
    case OperatorKind::user_kernel:
    case OperatorKind::float8:
    case OperatorKind::hook:
      return formatted("{}({})", node.op->name, arguments);
    case OperatorKind::dual:
      return formatted("{}{}({})", node.op->returns_view ? "torch.autograd.forward_ad." : "",
                       node.op->name, arguments);
    default:
      return aten_call(node);
  }
}

std::string function_text(const Case& test, Boundaries boundaries, bool returns_list) {
  std::vector<std::string> arguments = python_arguments(test);
  if (!is_module(test)) {
    return formatted("def program({}):\n{}", join(arguments, ", "),
                     python_body(test, boundaries, 1, returns_list));
  }
  insert_at(arguments, 0, "self");
  return formatted("class Model(torch.nn.Module):\n    def forward({}):\n{}", join(arguments, ", "),
                   python_body(test, boundaries, 2, returns_list));
}

// One that a class would mangle, or whose holder's name is another's. Empty if there is none.
std::string name_in_the_way(const Case& test) {
  if (test.homes.empty() && !is_module(test)) {
    return "";
  }
  NameSet taken = defined_names(test);
  const auto mangled =
      std::ranges::find_if(taken, [](const auto& name) { return name.starts_with("__"); });
  if (mangled != taken.end()) {
    return *mangled;
  }
  for (const std::string_view word : split(all_reserved_words(), ' ')) {
    taken.emplace(word);
  }
  for (const auto& [name, home] : test.homes) {
    const bool may_be_modules =
        name == "get" || name.starts_with("register") || name.starts_with('_');
    if (may_be_modules || !taken.insert(holder_name(name, home)).second) {
      return name;
    }
  }
  return "";
}

std::string reader_text(const Case& test) {
  const std::vector<std::string> assigned = assigned_variables(test.graph);
  return assigned.empty()
             ? ""
             : formatted("\n\ndef read_homes():\n    return [{}]\n",
                         join(assigned, ", ", [&](const std::string& name) {
                           return home_reading(name, test.homes.at(name), Side::outside);
                         }));
}

std::vector<std::string> parts_for(const Case& test) {
  std::vector<std::string> parts{"case", "regions", "flex", "float8", "homes", "steps"};
  if (!is_on_gpu(test)) {
    parts.emplace_back("cpu_kernel");
    return parts;
  }
  const auto style = test.options.find(user_kernel_option);
  parts.push_back("triton_" +
                  (style == test.options.end() ? "flat" : style->second.as<std::string>()));
  parts.emplace_back("gpu_kernel");
  return parts;
}

}  // namespace

std::string python_text(const Expr& expr) {
  return to_text(expr, special_text);
}

std::string python_statement(const Node& node) {
  if (node.results.empty()) {
    return call_text(node);
  }
  const bool unpacks_one = node.op->returns_list() && node.results.size() == 1;
  return formatted("{} = {}",
                   unpacks_one ? formatted("({},)", node.results[0]) : join(node.results, ", "),
                   call_text(node));
}

std::vector<std::string> python_arguments(const Case& test) {
  std::vector<std::string> names;
  for (const Input& input : test.inputs) {
    if (input.role != Role::constant) {
      names.push_back(input.name);
    }
  }
  append(names, scalar_arguments(test));
  std::erase_if(names, [&](const std::string& name) { return test.homes.contains(name); });
  return names;
}

Case with_python_names(const Case& test) {
  Case named = avoiding_names(with_explicit_devices(test), all_reserved_words());
  for (std::string name; !(name = name_in_the_way(named)).empty();) {
    NameSet taken = defined_names(named);
    rename_all(named, {{name, fresh_name("v", taken)}});
  }
  return named;
}

PythonScript python_program(const Case& original, Boundaries boundaries, bool returns_list) {
  const Case test = with_python_names(original);
  PythonScript script{.program = function_text(test, boundaries, returns_list) + reader_text(test),
                      .statements = python_precision(test) + home_making(test),
                      .returns_list = returns_list};
  for (const std::string& part : parts_for(test)) {
    script.sources.push_back(python_file(formatted("printed/{}.py", part)));
  }
  return script;
}

PythonScript python_script(const Case& original, Boundaries boundaries) {
  const Case test = with_python_names(original);
  PythonScript script = python_program(original, boundaries, true);
  std::vector<std::string> pairs;
  for (const Call& call : test.calls) {
    const std::string name = formatted("inputs_of_call_{}", pairs.size() + 1);
    const PythonInputs inputs = python_inputs(test, call);
    script.program += formatted("\n\ndef {}():\n{}    return [{}]\n", name,
                                indented(inputs.statements, 1), join(inputs.arguments, ", "));
    pairs.push_back(formatted("({}, {})", name, python_text(call.grad)));
  }
  size_t arguments = 0;
  const auto place_of = [&](const Input& input) {
    const bool is_passed = input.role != Role::constant && !test.homes.contains(input.name);
    return is_passed ? std::to_string(arguments++) : in_quotes(input.name);
  };
  script.program += formatted("\n\nCALLS = [{}]\nINPUTS = [{}]\n", join(pairs, ", "),
                              join(test.inputs, ", ", place_of));
  return script;
}

std::string indented(std::string_view text, size_t levels) {
  return trimmed(text).empty()
             ? ""
             : join(split(trimmed(text), '\n'), "", [&](std::string_view line) {
                 return formatted("{:{}}{}\n", "", line.empty() ? 0 : 4 * levels, line);
               });
}

}  // namespace skew

// The writing half of case_file.h. The layout is by hand, since an emitter cannot keep an input to
// one line and the graph in a block at once; all free text is quoted.
#include <algorithm>
#include <cctype>

#include "base/algorithm.h"
#include "graph/case/language.h"
#include "graph/case/regions.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

using Fields = std::vector<std::pair<std::string, std::string>>;

// Quotes whatever YAML would read as something else inside a flow collection.
std::string scalar(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view(" _.+-*/%()").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  const bool plain =
      !text.empty() && text == trimmed(text) && std::ranges::all_of(text, is_plain) &&
      std::string_view("*%").find(text[0]) == std::string_view::npos && text != "-" &&
      !text.starts_with("- ") && text != "null" && text != "Null" && text != "NULL";
  return plain ? std::string(text) : in_quotes(text);
}

std::string literal(const Value& value) {
  if (value.is<bool>()) {
    return value.as<bool>() ? "true" : "false";
  }
  return value.is<std::string>() ? to_text(value) : scalar(to_text(value));
}

std::string expression(const Expr& expr) {
  return scalar(to_text(expr));
}

template <typename Items, typename Show>
std::string list(const Items& items, const Show& show) {
  return formatted("[{}]", join(items, ", ", show));
}

std::string mapping(const Fields& fields) {
  return formatted("{{{}}}", join(fields, ", ", [](const auto& field) {
                     return formatted("{}: {}", scalar(field.first), field.second);
                   }));
}

std::string values_text(const TensorSpec& spec, TensorFile* file) {
  if (file == nullptr || spec.data.values.size() <= most_inline_values) {
    return list(spec.data.values, literal);
  }
  const StoredValues stored = file->store(spec.data.values, spec.dtype);
  return mapping({{"file", scalar(stored.file)},
                  {"at", std::to_string(stored.at)},
                  {"count", std::to_string(stored.count)}});
}

void add_data(Fields& fields, const TensorSpec& spec, TensorFile* file) {
  const Data& data = spec.data;
  if (data.fill == Fill::values) {
    fields.emplace_back("values", values_text(spec, file));
    return;
  }
  fields.emplace_back("fill", fill_names[data.fill]);
  if (!data.range.empty()) {
    fields.emplace_back("range", list(data.range, expression));
  }
  if (uses_seed(data.fill)) {
    fields.emplace_back("seed", expression(data.seed));
  }
}

// The fields in which `spec` differs from `base`; with no base, those that an input needs.
Fields fields_of(const TensorSpec& spec, const TensorSpec* base, TensorFile* file) {
  const TensorSpec defaults;
  const TensorSpec& other = base != nullptr ? *base : defaults;
  Fields fields;
  const auto add = [&](const char* key, bool needed, std::string text) {
    if (needed) {
      fields.emplace_back(key, std::move(text));
    }
  };
  add("dtype", base == nullptr || spec.dtype != other.dtype, std::string(dtype_names[spec.dtype]));
  add("size", base == nullptr || spec.size != other.size, list(spec.size, expression));
  add("stride", spec.stride != other.stride, spec.stride ? list(*spec.stride, expression) : "null");
  add("offset", spec.offset != other.offset, expression(spec.offset));
  add("storage", spec.storage != other.storage, expression(spec.storage));
  add("alias", spec.alias != other.alias, spec.alias.empty() ? "null" : scalar(spec.alias));
  add("conj", spec.conj != other.conj, literal(spec.conj));
  add("neg", spec.neg != other.neg, literal(spec.neg));
  add("requires_grad", spec.requires_grad != other.requires_grad, literal(spec.requires_grad));
  if (spec.alias.empty() && (base == nullptr || !other.alias.empty() || spec.data != other.data)) {
    add_data(fields, spec, file);
  }
  return fields;
}

std::string input_text(const Input& input, TensorFile* file) {
  Fields fields = fields_of(input.spec, nullptr, file);
  if (!input.dims.empty()) {
    fields.emplace_back("dims", list(input.dims, [](Dynamism dim) { return dynamism_names[dim]; }));
  }
  if (input.role != Role::argument) {
    fields.emplace_back("role", role_names[input.role]);
  }
  if (input.kept) {
    fields.emplace_back("kept", "true");
  }
  return formatted("  {}: {}\n", scalar(input.name), mapping(fields));
}

Fields fields_of(const std::map<std::string, Value>& values) {
  return mapped(values,
                [](const auto& entry) { return std::pair(entry.first, literal(entry.second)); });
}

Fields modes_of(const Call& call) {
  const Call usual;
  Fields fields;
  const auto add = [&](const char* key, const auto& value, const auto& otherwise,
                       const auto& text) {
    if (value != otherwise) {
      fields.emplace_back(key, text);
    }
  };
  const auto& [optimizer, rounds, accumulate] = call.training;
  add("after", call.after, usual.after, interlude_names[call.after]);
  add("export", call.exported, usual.exported, "true");
  add("again", call.again, usual.again, "true");
  add("grad", call.grad, usual.grad, "false");
  add("autocast", call.modes.autocast, usual.modes.autocast, dtype_names[call.modes.autocast]);
  add("default_dtype", call.modes.default_dtype, usual.modes.default_dtype,
      dtype_names[call.modes.default_dtype]);
  add("backward", call.backward, usual.backward, "true");
  add("optimizer", optimizer, usual.training.optimizer, optimizer_names[optimizer]);
  add("rounds", rounds, usual.training.rounds, std::to_string(rounds));
  add("accumulate", accumulate, usual.training.accumulate, std::to_string(accumulate));
  return fields;
}

std::string call_text(const Case& test, const Call& call, TensorFile* file) {
  Fields fields = fields_of(call.symbols);
  for (const Input& input : test.inputs) {
    if (call.inputs.contains(input.name)) {
      fields.emplace_back(input.name, mapping(fields_of(call.spec_of(input), &input.spec, file)));
    }
  }
  const Fields modes = modes_of(call);
  if (!modes.empty()) {
    fields.emplace_back("with", mapping(modes));
  }
  return formatted("  - {}\n", mapping(fields));
}

std::string expectation_text(const Expectation& expectation) {
  Fields fields{{"target", scalar(expectation.target)}};
  if (!expectation.torch.empty()) {
    fields.emplace_back("torch", in_quotes(expectation.torch));
  }
  if (!expectation.device.empty()) {
    fields.emplace_back("device", expectation.device);
  }
  fields.emplace_back("verdict", verdict_names[expectation.verdict]);
  return formatted("  - {}\n", mapping(fields));
}

std::string case_text(const Case& test, TensorFile* file) {
  std::string text =
      formatted("format: {}\n", language_of(test) == Language::flat ? 1 : case_format);
  const auto add = [&](std::string_view key, bool needed, std::string_view value) {
    if (needed) {
      text += formatted("{}: {}\n", key, value);
    }
  };
  add("title", !test.title.empty(), scalar(test.title));
  add("device", test.device != "cpu", test.device);
  add("seed", test.seed != 0, std::to_string(static_cast<int64_t>(test.seed)));
  add("dims", test.dynamism != Dynamism::automatic, dynamism_names[test.dynamism]);
  add("options", !test.options.empty(), mapping(fields_of(test.options)));
  if (test.calls != std::vector{Call()}) {
    text += "calls:\n" +
            join(test.calls, "", [&](const Call& call) { return call_text(test, call, file); });
  }
  if (!test.inputs.empty()) {
    text += "inputs:\n" +
            join(test.inputs, "", [&](const Input& input) { return input_text(input, file); });
  }
  add("homes", !test.homes.empty(), mapping(mapped(test.homes, [](const auto& entry) {
        return std::pair(entry.first, std::string(home_names[entry.second]));
      })));
  text += test.graph.nodes.empty() ? "graph: \"\"\n" : "graph: |\n";
  const std::vector<size_t> depths = depths_of(test.graph.nodes);
  for (size_t i = 0; i < depths.size(); ++i) {
    text += formatted("{:{}}{}\n", "", 2 * (depths[i] + 1), to_text(test.graph.nodes[i]));
  }
  add("outputs", true, list(test.graph.outputs, scalar));
  if (!test.expectations.empty()) {
    text += "expect:\n" + join(test.expectations, "", expectation_text);
  }
  return text;
}

}  // namespace

std::string to_yaml(const Case& test) {
  return case_text(test, nullptr);
}

std::string to_yaml(const Case& test, TensorFile& file) {
  return case_text(test, &file);
}

}  // namespace skew

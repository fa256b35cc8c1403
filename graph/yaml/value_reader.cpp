#include "graph/yaml/value_reader.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

Expr read_number(const Document& document, const YamlNode& node, const std::string& text,
                 const NameTypes& symbols) {
  return located(document, node, [&] {
    Expr expr = parse_expr(text, symbols);
    if (!is_number_type(type_of(expr, symbols))) {
      throw InputError(formatted("expected a number, found {}", to_text(expr)));
    }
    return expr;
  });
}

// YAML cuts an unquoted `min(a, b)` in a list at its comma; the parts are joined again here.
Exprs read_numbers(const Document& document, const Document::Entry& entry,
                   const NameTypes& symbols) {
  const std::vector<YamlNode> items = document.items(entry.value, entry.name);
  const auto unclosed = [](std::string_view text) {
    return std::ranges::count(text, '(') - std::ranges::count(text, ')');
  };
  Exprs exprs;
  for (size_t i = 0; i < items.size(); ++i) {
    const YamlNode& start = items[i];
    std::string text = document.text(start, "an item of " + entry.name);
    for (ptrdiff_t open = unclosed(text); open > 0 && i + 1 < items.size();) {
      text += ", " + document.text(items[++i], "an item of " + entry.name);
      open += unclosed(items[i].text());
    }
    exprs.push_back(read_number(document, start, text, symbols));
  }
  return exprs;
}

// Nested lists are flattened, so that a matrix can be typed as one.
void read_values(const Document& document, const YamlNode& node, int depth, Values& values) {
  constexpr int deepest = 16;
  if (depth > deepest) {
    document.fail(node, formatted("values may nest {} deep at most", deepest));
  }
  if (node.is_scalar()) {
    values.push_back(read_literal(document, node));
    return;
  }
  for (const YamlNode& item : document.items(node, "values")) {
    if (item.is_null()) {
      document.fail(item, "expected a number");
    }
    read_values(document, item, depth + 1, values);
  }
}

StoredValues read_stored_values(const Document& document, const Document::Entry& values) {
  StoredValues stored;
  for (const Document::Entry& entry :
       document.entries(values.value, "values", {"file", "at", "count"})) {
    if (entry.name == "file") {
      stored.file = document.text(entry.value, entry.name);
    } else {
      const Value number = read_literal(document, entry.value);
      (entry.name == "at" ? stored.at : stored.count) =
          located(document, entry.value, [&] { return number.to_integer(); });
    }
  }
  return stored;
}

void read_values(const Document& document, const Document::Entry& values, Detail detail,
                 TensorSpec& spec) {
  spec.data = {.fill = detail == Detail::whole ? Fill::values : Fill::zeros};
  if (values.value.is_mapping()) {
    const StoredValues stored = read_stored_values(document, values);
    if (detail == Detail::sketch) {
      spec.storage = Expr(Form::maximum, {spec.storage, stored.count});
    } else {
      spec.data.values = located(document, values.value, [&] {
        return load_values(document.folder(), stored, spec.dtype);
      });
    }
  } else if (detail == Detail::whole) {
    read_values(document, values.value, 0, spec.data.values);
  }
}

DType read_dtype(const Document& document, const YamlNode& node) {
  const std::optional<DType> dtype = find_dtype(document.text(node, "dtype"));
  return dtype ? *dtype : read_enum(document, node, dtype_names);
}

void read_data(const Document& document, const std::vector<Document::Entry>& entries,
               const NameTypes& symbols, Detail detail, TensorSpec& spec) {
  Data& data = spec.data;
  const auto entry_for = [&](std::string_view key) {
    const auto found = std::ranges::find(entries, key, &Document::Entry::name);
    return found == entries.end() ? nullptr : &*found;
  };
  if (const auto* fill = entry_for("fill")) {
    data = {.fill = read_enum(document, fill->value, fill_names), .seed = data.seed};
  }
  if (const auto* values = entry_for("values")) {
    if (entry_for("fill") != nullptr && data.fill != Fill::values) {
      document.fail(values->key, "give either fill or values");
    }
    read_values(document, *values, detail, spec);
  }
  if (const auto* range = entry_for("range")) {
    data.range = read_numbers(document, *range, symbols);
    if (data.range.size() != 2 || !uses_range(data.fill)) {
      document.fail(range->key,
                    "range is [lowest, highest], for the fills integers, quarters and uniform");
    }
  }
  if (const auto* seed = entry_for("seed")) {
    data.seed = read_number(document, seed->value, document.text(seed->value, "seed"), symbols);
  }
}

}  // namespace

Value read_literal(const Document& document, const YamlNode& node, bool allow_text) {
  const std::string text = document.text(node, "a value");
  if (const std::optional<bool> truth = node.truth(); truth && text.size() > 1) {
    return *truth;
  }
  if (const std::optional<double> special = node.non_finite_number()) {
    return *special;
  }
  if (allow_text) {
    try {
      const Expr expr = parse_expr(text, {});
      return expr.value.is_real() && !node.is_quoted() ? expr.value : text;
    } catch (const SyntaxError&) {
      return text;
    }
  }
  const Expr expr = read_number(document, node, text, {});
  return located(document, node, [&] { return evaluate(expr, {}); });
}

const std::vector<std::string>& spec_keys() {
  static const std::vector<std::string> keys{"dtype", "size",   "stride",       "offset", "storage",
                                             "alias", "conj",   "neg",          "fill",   "range",
                                             "seed",  "values", "requires_grad"};
  return keys;
}

void read_spec(const Document& document, const std::vector<Document::Entry>& entries,
               const NameTypes& symbols, Detail detail, TensorSpec& spec) {
  for (const Document::Entry& entry : entries) {
    const auto& [key, key_node, value] = entry;
    if (key == "dtype") {
      spec.dtype = read_dtype(document, value);
    } else if (key == "size") {
      spec.size = read_numbers(document, entry, symbols);
    } else if (key == "stride") {
      spec.stride =
          value.is_null() ? std::nullopt : std::optional(read_numbers(document, entry, symbols));
    } else if (key == "offset" || key == "storage") {
      (key == "offset" ? spec.offset : spec.storage) =
          read_number(document, value, document.text(value, key), symbols);
    } else if (key == "alias") {
      spec.alias = value.is_null() ? "" : document.text(value, key);
    } else if (key == "conj" || key == "neg") {
      (key == "conj" ? spec.conj : spec.neg) = document.flag(value, key);
    } else if (key == "requires_grad") {
      spec.requires_grad = document.flag(value, key);
    }
  }
  read_data(document, entries, symbols, detail, spec);
}

}  // namespace skew

// Reads the expressions, names and tensor descriptions inside a case file.
#pragma once

#include <string_view>

#include "graph/case/case.h"
#include "graph/syntax/expr_parser.h"
#include "graph/yaml/document.h"

namespace skew {

// Runs `read`, and places any error that it throws at `node`.
template <typename Read>
auto located(const Document& document, const YamlNode& node, const Read& read) {
  try {
    return read();
  } catch (const SyntaxError& error) {
    document.fail(node, error.offset(), error.what());
  } catch (const InputError& error) {
    document.fail(node, error.what());
  } catch (const ProgramError& error) {
    document.fail(node, error.what());
  }
}

template <typename Enum, size_t Count>
Enum read_enum(const Document& document, const YamlNode& node, const Names<Enum, Count>& names) {
  const std::string name = document.text(node, names.what);
  return located(document, node, [&] { return names.parse(name); });
}

// An int, a float, a bool or a complex number; with `allow_text`, anything else as a string.
Value read_literal(const Document& document, const YamlNode& node, bool allow_text = false);

// The keys that describe a tensor, and so may change from call to call.
const std::vector<std::string>& spec_keys();

// A `sketch` reads no `values`: it has zeros in a storage as long as a file's, and so shows at no
// cost whether the tensor is within the limits.
enum class Detail : uint8_t { sketch, whole };

// Applies the entries that have one of those keys to `spec`.
void read_spec(const Document& document, const std::vector<Document::Entry>& entries,
               const NameTypes& symbols, Detail detail, TensorSpec& spec);

}  // namespace skew

#include "graph/yaml/document.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/algorithm.h"
#include "base/error.h"
#include "base/text.h"
#include "graph/syntax/tokens.h"
#include "graph/yaml/survey.h"

namespace skew {
namespace {

// yaml-cpp is through with a shorter text in a moment, whatever it holds.
constexpr size_t bytes_worth_a_survey = size_t{64} << 10U;

// yaml-cpp decodes UTF-16 too, but keeps the decoded text, which its marks refer to, to itself.
// A path is the standard library's one converter that needs no locale and is not deprecated.
std::string as_utf8(std::string bytes, std::string_view file_name) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) {
    return bytes;
  }
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t i = 0; i < 2 * units.size(); ++i) {
    units[i / 2] |= static_cast<uint8_t>(bytes[i]) << ((i % 2 == 0) == big_endian ? 8U : 0U);
  }
  try {
    return std::filesystem::path(units).string();
  } catch (const std::filesystem::filesystem_error&) {
    throw InputError(formatted("{}:1:1: not valid UTF-16; save the file as UTF-8", file_name));
  }
}

void check_line_starts(std::string_view source) {
  for (size_t start = 0; start < source.size();) {
    const std::string_view line = first_line(source.substr(start));
    if (line.starts_with('\t') && !trimmed(line).starts_with('#')) {
      throw SyntaxError(start, "YAML is indented with spaces, and this is a tab");
    }
    if (line.starts_with("```")) {
      throw SyntaxError(start, "this is a Markdown fence, and no YAML; delete the line");
    }
    start += line.size() + 1;
  }
}

}  // namespace

Document::Document(std::string bytes, std::string file_name, const YamlLimits& limits,
                   std::filesystem::path folder)
    : file_name_(std::move(file_name)),
      folder_(std::move(folder)),
      source_(normalised(as_utf8(std::move(bytes), file_name_))) {
  try {
    check_line_starts(source_);
    if (source_.size() >= bytes_worth_a_survey) {
      survey(source_, limits);
    }
    tree_ = parse_yaml(source_, limits);
  } catch (const SyntaxError& error) {
    fail_at(error.offset(), error.what());
  }
}

std::vector<Document::Entry> Document::entries(const YamlNode& node, std::string_view what) const {
  if (!node.is_mapping() && !node.is_null()) {
    fail(node, formatted("{} must be a mapping of the form key: value", what));
  }
  std::vector<Entry> found;
  std::set<std::string_view> seen;
  const std::vector<YamlNode> children = node.children();
  for (size_t i = 0; i + 1 < children.size(); i += 2) {
    const YamlNode& key = children[i];
    const YamlNode& value = children[i + 1];
    std::string name = text(key, "a key");
    if (!seen.insert(key.text()).second) {
      fail(key, formatted("'{}' is given twice", one_line(name)));
    }
    if (value.is_null() && name.find(':') != std::string::npos) {
      fail(key, name.find(':'), "YAML needs a space after this colon");
    }
    found.push_back({std::move(name), key, value});
  }
  return found;
}

std::vector<Document::Entry> Document::entries(const YamlNode& node, std::string_view what,
                                               const std::vector<std::string>& keys) const {
  std::vector<Entry> found = entries(node, what);
  for (const Entry& entry : found) {
    if (!contains(keys, entry.name)) {
      fail(entry.key, unknown_name("key", entry.name, keys));
    }
  }
  return found;
}

std::vector<YamlNode> Document::items(const YamlNode& node, std::string_view what) const {
  if (!node.is_list() && !node.is_null()) {
    fail(node, formatted("{} must be a list, as in [a, b]", what));
  }
  return node.children();
}

std::string Document::text(const YamlNode& node, std::string_view what) const {
  if (!node.is_scalar()) {
    fail(node, formatted("{} must be a single value", what));
  }
  return std::string(node.text());
}

bool Document::flag(const YamlNode& node, std::string_view what) const {
  const std::optional<bool> value = node.truth();
  if (!value) {
    fail(node, formatted("{} must be true or false", what));
  }
  return *value;
}

void Document::fail(const YamlNode& node, std::string_view cause) const {
  fail_at(node.position(), cause);
}

// Marks stop at the start of a scalar, so its lines are looked up in the source one after another.
void Document::fail(const YamlNode& node, size_t offset, std::string_view cause) const {
  const std::string_view scalar = node.text();
  size_t position = node.position();
  for (size_t start = 0; start <= scalar.size();) {
    const std::string_view line = first_line(scalar.substr(start));
    const size_t found = source_.find(line, position);
    if (found == std::string::npos) {
      break;
    }
    if (offset <= line.size()) {
      fail_at(found + offset, cause);
    }
    start += line.size() + 1;
    offset -= line.size() + 1;
    position = found + line.size();
  }
  fail(node, cause);
}

void Document::fail_at(size_t position, std::string_view cause) const {
  const std::string_view before = std::string_view(source_).substr(0, position);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80; };
  throw InputError(formatted("{}:{}:{}: {}", file_name_, std::ranges::count(before, '\n') + 1,
                             std::ranges::count_if(line, starts_character) + 1, cause));
}

}  // namespace skew

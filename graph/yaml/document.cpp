#include "graph/yaml/document.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <sstream>

#include <yaml-cpp/eventhandler.h>

#include "graph/support/algorithm.h"
#include "graph/support/error.h"
#include "graph/support/text.h"

namespace skew {
namespace {

constexpr size_t most_items = 5'000'000;

void append_utf8(std::string& text, uint32_t point) {
  const auto put = [&](uint32_t byte) { text += static_cast<char>(byte); };
  if (point < 0x80) {
    put(point);
    return;
  }
  const uint32_t more = 1 + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
  put((0xff80U >> more) | (point >> (6 * more)));
  for (uint32_t i = more; i-- > 0;) {
    put(0x80U | ((point >> (6 * i)) & 0x3fU));
  }
}

// yaml-cpp decodes UTF-16 too, but keeps the decoded text, which its marks refer to, to itself.
std::string from_utf16(std::string_view bytes, size_t high_byte) {
  const auto unit = [&](size_t at) -> uint32_t {
    return (static_cast<uint8_t>(bytes[at + high_byte]) * 256U) +
           static_cast<uint8_t>(bytes[at + 1 - high_byte]);
  };
  std::string text;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t point = unit(at);
    if ((point & 0xfc00U) == 0xd800 && at + 3 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3ffU) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, point);
  }
  return text;
}

std::string as_utf8(std::string_view bytes) {
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == '\0');
  const bool big = bytes.starts_with("\xfe\xff") || bytes.starts_with('\0');
  return little || big ? from_utf16(bytes, little ? 1 : 0) : std::string(bytes);
}

// With line feeds, no byte-order mark, and plain spaces for no-break ones and control characters.
std::string normalised(std::string_view utf8) {
  std::string text;
  for (std::string_view rest = utf8; !rest.empty();) {
    const auto take = [&](std::string_view prefix) {
      const bool found = rest.starts_with(prefix);
      rest.remove_prefix(found ? prefix.size() : 0);
      return found;
    };
    if (take("\r\n") || take("\r") || take("\n")) {
      text.erase(text.find_last_not_of(" \t") + 1);
      text += '\n';
    } else if (take("\xc2\xa0")) {
      text += ' ';
    } else if (!take("\xef\xbb\xbf")) {
      const bool is_control = std::iscntrl(static_cast<unsigned char>(rest.front())) != 0;
      text += is_control && rest.front() != '\t' ? ' ' : rest.front();
      rest.remove_prefix(1);
    }
  }
  return text;
}

struct DocumentStart : YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  void OnDocumentStart(Mark mark) override { position = mark.pos; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, Anchor) override {}
  void OnAlias(Mark, Anchor) override {}
  void OnScalar(Mark, Text, Anchor, Text) override {}
  void OnSequenceStart(Mark, Text, Anchor, Style) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, Anchor, Style) override {}
  void OnMapEnd() override {}

  int position = 0;
};

// At a comma outside all brackets, yaml-cpp reads empty documents until memory runs out.
std::optional<int> endless_at(const std::string& source) {
  std::istringstream stream(source);
  YAML::Parser parser(stream);
  DocumentStart start;
  for (int last = -1; parser.HandleNextDocument(start); last = start.position) {
    if (start.position == last) {
      return last;
    }
  }
  return std::nullopt;
}

}  // namespace

Document::Document(std::string_view bytes, std::string file_name, std::filesystem::path folder)
    : file_name_(std::move(file_name)),
      folder_(std::move(folder)),
      source_(normalised(as_utf8(bytes))) {
  for (const std::string_view line : split(source_, '\n')) {
    if (line.starts_with('\t') && !trimmed(line).starts_with('#')) {
      fail_at(line.data() - source_.data(), "YAML is indented with spaces, and this is a tab");
    }
    if (line.starts_with("```")) {
      fail_at(line.data() - source_.data(),
              "this is a Markdown fence, and no YAML; delete the line");
    }
  }
  std::vector<YAML::Node> documents;
  try {
    if (const std::optional<int> position = endless_at(source_)) {
      fail_at(*position, "not valid YAML: no value can start here");
    }
    documents = YAML::LoadAll(source_);
  } catch (const YAML::Exception& error) {
    fail_at(std::max(error.mark.pos, 0), "not valid YAML: " + one_line(error.msg));
  }
  for (const YAML::Node& document : documents) {
    if (document.IsNull()) {
      continue;
    }
    if (!root_.IsNull()) {
      fail(document, "a second YAML document starts here; a file holds one");
    }
    root_.reset(document);
  }
  if (root_.IsNull()) {
    fail_at(0, "the file is empty");
  }
}

void Document::spend(const YAML::Node& node) const {
  items_read_ += node.size();
  if (items_read_ > most_items) {
    fail(node, formatted("a file may hold {} items at most, aliases expanded", most_items));
  }
}

std::vector<Document::Entry> Document::entries(const YAML::Node& node,
                                               std::string_view what) const {
  if (!node.IsMap() && !node.IsNull()) {
    fail(node, formatted("{} must be a mapping of the form key: value", what));
  }
  spend(node);
  std::vector<Entry> found;
  std::set<std::string> seen;
  for (const auto& pair : node) {
    std::string name = text(pair.first, "a key");
    if (!seen.insert(name).second) {
      fail(pair.first, formatted("'{}' is given twice", one_line(name)));
    }
    if (pair.second.IsNull() && name.find(':') != std::string::npos) {
      fail(pair.first, name.find(':'), "YAML needs a space after this colon");
    }
    found.push_back({std::move(name), pair.first, pair.second});
  }
  return found;
}

std::vector<Document::Entry> Document::entries(const YAML::Node& node, std::string_view what,
                                               const std::vector<std::string>& keys) const {
  std::vector<Entry> found = entries(node, what);
  for (const Entry& entry : found) {
    if (!contains(keys, entry.name)) {
      fail(entry.key, unknown_name("key", entry.name, keys));
    }
  }
  return found;
}

std::vector<YAML::Node> Document::items(const YAML::Node& node, std::string_view what) const {
  if (!node.IsSequence() && !node.IsNull()) {
    fail(node, formatted("{} must be a list, as in [a, b]", what));
  }
  spend(node);
  return {node.begin(), node.end()};
}

std::string Document::text(const YAML::Node& node, std::string_view what) const {
  if (!node.IsScalar()) {
    fail(node, formatted("{} must be a single value", what));
  }
  return normalised(node.Scalar());  // Escapes can bring back what the source was cleared of.
}

bool Document::flag(const YAML::Node& node, std::string_view what) const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node, value)) {
    fail(node, formatted("{} must be true or false", what));
  }
  return value;
}

void Document::fail(const YAML::Node& node, std::string_view cause) const {
  fail_at(std::max(node.Mark().pos, 0), cause);
}

// Marks stop at the start of a scalar, so its lines are looked up in the source one after another.
void Document::fail(const YAML::Node& node, size_t offset, std::string_view cause) const {
  const std::string_view scalar = node.Scalar();
  size_t position = std::max(node.Mark().pos, 0);
  for (const std::string_view line : split(scalar, '\n')) {
    const size_t found = source_.find(line, position);
    if (found == std::string::npos) {
      break;
    }
    if (offset <= line.size()) {
      fail_at(found + offset, cause);
    }
    offset -= line.size() + 1;
    position = found + line.size();
  }
  fail(node, cause);
}

void Document::fail_at(size_t position, std::string_view cause) const {
  const std::vector<std::string_view> lines =
      split(std::string_view(source_).substr(0, position), '\n');
  const auto starts_character = [](unsigned char byte) { return (byte & 0xc0U) != 0x80; };
  throw InputError(formatted("{}:{}:{}: {}", file_name_, lines.size(),
                             std::ranges::count_if(lines.back(), starts_character) + 1, cause));
}

}  // namespace skew

#include "graph/yaml/tree.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <utility>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "graph/syntax/tokens.h"

namespace skew {
namespace {

using Kind = YamlTree::Kind;

class TreeBuilder : public YAML::EventHandler {
 public:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  using Anchor = YAML::anchor_t;
  using Style = YAML::EmitterStyle::value;

  TreeBuilder(YamlTree& tree, const YamlLimits& limits) : tree_(tree), tally_(limits) {}

  // At a comma outside all brackets, yaml-cpp would read empty documents for ever.
  void OnDocumentStart(Mark mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw SyntaxError(mark.pos, "not valid YAML: no value can start here");
    }
  }
  void OnDocumentEnd() override { anchored_.clear(); }

  void OnNull(Mark mark, Anchor anchor) override {
    if (!open_.empty()) {
      add(Kind::null, mark, anchor);
      tally_.text(mark.pos, "", 0);
    }
  }

  void OnAlias(Mark mark, Anchor anchor) override {
    const uint32_t target = anchored_.at(anchor);
    if (std::ranges::find(open_, target, &Open::cell) != open_.end()) {
      throw SyntaxError(mark.pos, "this alias stands for a value that holds it");
    }
    add(Kind::alias, mark, YAML::NullAnchor).start = target;
    tally_.alias(mark.pos, std::to_string(anchor));
    note_key();
  }

  // Escapes can bring back what the source was cleared of.
  void OnScalar(Mark mark, Text tag, Anchor anchor, Text value) override {
    const std::string text = normalised(value);
    YamlTree::Cell& cell = add(tag == "!" ? Kind::quoted : Kind::plain, mark, anchor);
    cell.start = tree_.texts.size();
    cell.length = text.size();
    tally_.text(mark.pos, text, lines_in(text));
    tree_.texts += text;
    note_key();
  }

  void OnSequenceStart(Mark mark, Text, Anchor anchor, Style) override {
    open(Kind::list, mark, anchor);
  }
  void OnMapStart(Mark mark, Text, Anchor anchor, Style) override {
    open(Kind::mapping, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    uint32_t cell = 0;
    bool is_mapping = false;
    bool awaits_value = false;
  };

  YamlTree::Cell& add(Kind kind, Mark mark, Anchor anchor) {
    const auto position = static_cast<uint32_t>(std::max(mark.pos, 0));
    if (open_.empty() && !tree_.cells.empty()) {
      throw SyntaxError(position, "a second YAML document starts here; a file holds one");
    }
    if (!open_.empty() && !std::exchange(open_.back().awaits_value, false)) {
      tally_.entry(position);
      open_.back().awaits_value = open_.back().is_mapping;
    }
    if (anchor != YAML::NullAnchor) {
      anchored_[anchor] = tree_.cells.size();
      tally_.anchor(std::to_string(anchor));
    }
    return tree_.cells.emplace_back(YamlTree::Cell{.kind = kind, .position = position});
  }

  void note_key() {
    if (!open_.empty() && open_.back().awaits_value) {
      tally_.key(YamlNode(tree_, tree_.cells.size() - 1).text());
    }
  }

  void open(Kind kind, Mark mark, Anchor anchor) {
    const auto cell = static_cast<uint32_t>(tree_.cells.size());
    tally_.open(add(kind, mark, anchor).position);
    open_.push_back({.cell = cell, .is_mapping = kind == Kind::mapping});
  }

  void close() {
    const uint32_t cell = open_.back().cell;
    tree_.cells[cell].length = tree_.cells.size() - cell - 1;
    open_.pop_back();
    tally_.close();
  }

  YamlTree& tree_;
  Tally tally_;
  std::vector<Open> open_;
  std::map<Anchor, uint32_t> anchored_;
  int document_start_ = -1;
};

template <typename Type>
std::optional<Type> decoded(std::string_view text) {
  Type value{};
  return YAML::convert<Type>::decode(YAML::Node(std::string(text)), value) ? std::optional(value)
                                                                           : std::nullopt;
}

}  // namespace

YamlNode::YamlNode(const YamlTree& tree, size_t cell)
    : tree_(&tree), cell_(tree.cells[cell].kind == Kind::alias ? tree.cells[cell].start : cell) {}

std::string_view YamlNode::text() const {
  return is_scalar() ? std::string_view(tree_->texts).substr(cell().start, cell().length) : "";
}

std::vector<YamlNode> YamlNode::children() const {
  const auto cells_below = [](const YamlTree::Cell& cell) -> size_t {
    return cell.kind == Kind::list || cell.kind == Kind::mapping ? cell.length : 0;
  };
  std::vector<YamlNode> found;
  const size_t last = cell_ + cells_below(cell());
  for (size_t next = cell_ + 1; next <= last; next += 1 + cells_below(tree_->cells[next])) {
    found.emplace_back(*tree_, next);
  }
  return found;
}

// The first letter spares each number of a long list a node of yaml-cpp's.
std::optional<bool> YamlNode::truth() const {
  const std::string_view word = text();
  return !word.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0
             ? decoded<bool>(word)
             : std::nullopt;
}

std::optional<double> YamlNode::non_finite_number() const {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return std::ranges::none_of(text(), is_digit) ? decoded<double>(text()) : std::nullopt;
}

// In place, since the text only shrinks.
std::string normalised(std::string utf8) {
  size_t kept = 0;
  for (std::string_view rest = utf8; !rest.empty();) {
    const auto take = [&](std::string_view prefix) {
      const bool found = rest.starts_with(prefix);
      rest.remove_prefix(found ? prefix.size() : 0);
      return found;
    };
    const char letter = rest.front();
    if (letter >= ' ' && letter <= '~') {
      utf8[kept++] = letter;
      rest.remove_prefix(1);
    } else if (take("\r\n") || take("\r") || take("\n")) {
      kept = std::string_view(utf8.data(), kept).find_last_not_of(" \t") + 1;
      utf8[kept++] = '\n';
    } else if (take("\xc2\xa0")) {
      utf8[kept++] = ' ';
    } else if (!take("\xef\xbb\xbf")) {
      const bool is_control = std::iscntrl(static_cast<unsigned char>(letter)) != 0;
      utf8[kept++] = is_control && letter != '\t' ? ' ' : letter;
      rest.remove_prefix(1);
    }
  }
  utf8.resize(kept);
  return utf8;
}

YamlTree parse_yaml(const std::string& source, const YamlLimits& limits) {
  YamlTree tree;
  TreeBuilder builder(tree, limits);
  std::istringstream stream(source);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    throw SyntaxError(std::max(error.mark.pos, 0), "not valid YAML: " + one_line(error.msg));
  }
  if (tree.cells.empty()) {
    throw SyntaxError(0, "the file is empty");
  }
  return tree;
}

}  // namespace skew

// What yaml-cpp's parser reads, in 16 bytes a value. Its own nodes take 30 times as much.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/yaml/tally.h"

namespace skew {

struct YamlTree {
  enum class Kind : uint8_t { null, plain, quoted, list, mapping, alias };
  struct Cell {
    Kind kind = Kind::null;
    uint32_t position = 0;
    uint32_t start = 0;   // Of a scalar in `texts`, or the cell that an alias stands for.
    uint32_t length = 0;  // Of a scalar, or how many of the following cells lie in a collection.
  };

  std::deque<Cell> cells;  // In the order of the source.
  std::string texts;
};

// A value in a tree, which must outlive it. An alias is the value that it stands for.
class YamlNode {
 public:
  YamlNode() = default;
  YamlNode(const YamlTree& tree, size_t cell);

  bool is_null() const { return cell().kind == Kind::null; }
  bool is_scalar() const { return cell().kind == Kind::plain || is_quoted(); }
  bool is_quoted() const { return cell().kind == Kind::quoted; }
  bool is_list() const { return cell().kind == Kind::list; }
  bool is_mapping() const { return cell().kind == Kind::mapping; }
  size_t position() const { return cell().position; }

  // Empty for what is no scalar.
  std::string_view text() const;
  // A list's items, or a mapping's keys and values in turn.
  std::vector<YamlNode> children() const;
  // In YAML's spellings: `yes` and `off`; `.inf` and `.nan`.
  std::optional<bool> truth() const;
  std::optional<double> non_finite_number() const;

 private:
  using Kind = YamlTree::Kind;
  YamlTree::Cell cell() const { return tree_ == nullptr ? YamlTree::Cell() : tree_->cells[cell_]; }

  const YamlTree* tree_ = nullptr;
  size_t cell_ = 0;
};

// With line feeds, no byte-order mark, and plain spaces for no-break ones and control characters.
std::string normalised(std::string utf8);

// The one document of a normalised text, with its root in the first cell. Throws a SyntaxError.
YamlTree parse_yaml(const std::string& source, const YamlLimits& limits);

}  // namespace skew

// Holds a YAML text to its limits while it is read, with aliases expanded.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skew {

// What the value of one key may hold.
struct KeyLimit {
  std::string key;
  size_t most = 0;
  std::string complaint;
  bool is_top_level = false;  // Deeper down, the key is free.
  bool counts_lines = false;  // Of its texts, in place of its own entries.
};

struct YamlLimits {
  size_t most_items = 200'000;  // Of lists and mappings, in all.
  std::vector<KeyLimit> keys;
};

// The lines that are neither blank nor a comment.
size_t lines_in(std::string_view text, std::string_view line_break = "\n");

// Each function throws a SyntaxError at the limit that it passes. Positions count bytes.
class Tally {
 public:
  explicit Tally(const YamlLimits& limits) : limits_(limits) {}

  void open(size_t position);
  void close();
  // A list's item or a mapping's pair starts in the collection that was opened last.
  void entry(size_t position);
  void key(std::string_view name);
  void text(size_t position, std::string_view text, size_t lines);
  // Names the next value.
  void anchor(std::string name);
  void alias(size_t position, const std::string& name);

 private:
  struct Weight {
    size_t entries = 0;  // Its own. The others include all that lies below it.
    size_t items = 0;
    size_t lines = 0;
    size_t bytes = 0;
  };
  struct Collection {
    size_t position = 0;
    const KeyLimit* limit = nullptr;
    std::optional<std::string> anchor;
    Weight weight;
    ptrdiff_t open_parentheses = 0;
  };

  static void hold(const KeyLimit* limit, const Weight& weight, size_t position);
  void count_items(size_t count, size_t position);
  void add_value(const Weight& weight, size_t position);

  const YamlLimits& limits_;
  std::vector<Collection> open_;
  std::map<std::string, Weight> anchored_;
  const KeyLimit* next_limit_ = nullptr;
  std::optional<std::string> next_anchor_;
  size_t items_ = 0;
  size_t aliased_bytes_ = 0;
};

}  // namespace skew

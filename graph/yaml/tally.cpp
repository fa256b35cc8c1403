#include "graph/yaml/tally.h"

#include <algorithm>
#include <utility>

#include "graph/syntax/tokens.h"

namespace skew {
namespace {

constexpr size_t most_aliased_bytes = size_t{64} << 20U;
constexpr size_t most_anchors = 100'000;
constexpr size_t deepest_nesting = 100;

}  // namespace

size_t lines_in(std::string_view text, std::string_view line_break) {
  size_t lines = 0;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(line_break, start), text.size());
    const size_t first = text.find_first_not_of(" \t", start);
    lines += first < end && text[first] != '#' ? 1 : 0;
    start = end + line_break.size();
  }
  return lines;
}

void Tally::open(size_t position) {
  if (open_.size() == deepest_nesting) {
    throw SyntaxError(position,
                      formatted("lists and mappings may nest {} deep at most", deepest_nesting));
  }
  open_.push_back({.position = position,
                   .limit = std::exchange(next_limit_, nullptr),
                   .anchor = std::exchange(next_anchor_, std::nullopt)});
}

void Tally::close() {
  Collection closed = std::move(open_.back());
  open_.pop_back();
  next_limit_ = nullptr;
  next_anchor_ = std::move(closed.anchor);
  add_value(closed.weight, closed.position);
}

void Tally::entry(size_t position) {
  Collection& parent = open_.back();
  next_limit_ = nullptr;
  ++parent.weight.items;
  // YAML cuts an unquoted `min(a, b)` in two.
  parent.weight.entries += parent.open_parentheses > 0 ? 0 : 1;
  hold(parent.limit, parent.weight, parent.position);
  count_items(1, position);
}

void Tally::key(std::string_view name) {
  const auto found = std::ranges::find(limits_.keys, name, &KeyLimit::key);
  const bool applies = found != limits_.keys.end() && (!found->is_top_level || open_.size() == 1);
  next_limit_ = applies ? &*found : nullptr;
  next_anchor_.reset();
}

void Tally::text(size_t position, std::string_view text, size_t lines) {
  if (!open_.empty() && open_.back().limit != nullptr) {
    open_.back().open_parentheses += std::ranges::count(text, '(') - std::ranges::count(text, ')');
  }
  add_value({.lines = lines, .bytes = text.size()}, position);
}

void Tally::anchor(std::string name) {
  anchored_.erase(name);
  next_anchor_ = std::move(name);
}

void Tally::alias(size_t position, const std::string& name) {
  const auto found = anchored_.find(name);
  const Weight weight = found == anchored_.end() ? Weight() : found->second;
  add_value(weight, position);
  count_items(weight.items, position);
  aliased_bytes_ += weight.bytes;
  if (aliased_bytes_ > most_aliased_bytes) {
    throw SyntaxError(position, formatted("aliases may stand for {} MiB of text at most",
                                          most_aliased_bytes >> 20U));
  }
}

void Tally::hold(const KeyLimit* limit, const Weight& weight, size_t position) {
  if (limit != nullptr && (limit->counts_lines ? weight.lines : weight.entries) > limit->most) {
    throw SyntaxError(position, limit->complaint);
  }
}

void Tally::count_items(size_t count, size_t position) {
  items_ += count;
  if (items_ > limits_.most_items) {
    throw SyntaxError(position, formatted("a file may hold {} items at most, aliases expanded",
                                          limits_.most_items));
  }
}

void Tally::add_value(const Weight& weight, size_t position) {
  hold(std::exchange(next_limit_, nullptr), weight, position);
  if (next_anchor_) {
    anchored_[*next_anchor_] = weight;
    next_anchor_.reset();
    if (anchored_.size() > most_anchors) {
      throw SyntaxError(position, formatted("a file may have {} anchors at most", most_anchors));
    }
  }
  if (!open_.empty()) {
    Collection& parent = open_.back();
    parent.weight.items += weight.items;
    parent.weight.lines += weight.lines;
    parent.weight.bytes += weight.bytes;
    hold(parent.limit, parent.weight, parent.position);
  }
}

}  // namespace skew

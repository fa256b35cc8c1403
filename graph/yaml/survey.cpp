#include "graph/yaml/survey.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace skew {
namespace {

bool is_blank(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\t';
}

bool is_flow_sign(char letter) {
  return letter == ',' || letter == '[' || letter == ']' || letter == '{' || letter == '}';
}

class Surveyor {
 public:
  Surveyor(std::string_view source, const YamlLimits& limits) : source_(source), tally_(limits) {}

  void run() {
    while (at_ < source_.size()) {
      const char letter = source_[at_];
      if (is_blank(letter)) {
        ++at_;
      } else if (letter == '#' || (letter == '%' && starts_line())) {
        at_ = end_of_line(at_);
      } else if (letter == '-' && starts_line() && source_.substr(at_).starts_with("---")) {
        at_ += 3;
      } else if (brackets_ > 0) {
        pass_in_brackets(letter);
      } else {
        pass_in_block(letter);
      }
    }
  }

 private:
  struct Block {
    size_t column = 0;
    bool is_list = false;
  };

  char letter_at(size_t position) const {
    return position < source_.size() ? source_[position] : '\n';
  }
  bool starts_line() const { return at_ == 0 || source_[at_ - 1] == '\n'; }
  size_t end_of_line(size_t from) const {
    return std::min(source_.find('\n', from), source_.size());
  }
  std::string_view since(size_t start) const { return source_.substr(start, at_ - start); }

  void pass_in_brackets(char letter) {
    if (letter == ',') {
      awaits_entry_ = true;
      ++at_;
    } else if (letter == ']' || letter == '}') {
      tally_.close();
      --brackets_;
      awaits_entry_ = false;
      ++at_;
    } else {
      if (std::exchange(awaits_entry_, false)) {
        tally_.entry(at_);
      }
      pass_value(letter);
    }
  }

  void pass_in_block(char letter) {
    const size_t start = at_;
    if (letter == '-' && is_blank(letter_at(at_ + 1))) {
      start_block_entry(at_++, true);
    } else if (letter == '|' || letter == '>') {
      const size_t body = at_ = end_of_line(at_);
      pass_deeper_lines();
      tally_.text(start, since(body), letter == '|' ? lines_in(since(body)) : 0);
    } else {
      pass_value(letter);
    }
  }

  void pass_value(char letter) {
    const size_t start = at_++;
    if (letter == '[' || letter == '{') {
      tally_.open(start);
      ++brackets_;
      awaits_entry_ = true;
    } else if (letter == '&' || letter == '*' || letter == '!') {
      while (!is_blank(letter_at(at_)) && !is_flow_sign(source_[at_])) {
        ++at_;
      }
      if (letter == '&') {
        tally_.anchor(std::string(since(start + 1)));
      } else if (letter == '*') {
        tally_.alias(start, std::string(since(start + 1)));
      }
    } else if (letter == '"' || letter == '\'') {
      pass_quoted(start);
    } else {
      pass_plain(start);
    }
  }

  void pass_quoted(size_t start) {
    const char quote = source_[start];
    while (at_ < source_.size()) {
      const bool escapes = quote == '"' ? source_[at_] == '\\'
                                        : source_[at_] == quote && letter_at(at_ + 1) == quote;
      if (!escapes && source_[at_] == quote) {
        break;
      }
      at_ += escapes ? 2 : 1;
    }
    const std::string_view text = since(start + 1);
    at_ = source_.find_first_not_of(" \t", at_ + 1);
    if (!pass_colon(start, text)) {
      tally_.text(start, text, quote == '"' ? lines_in(text, "\\n") : 0);
    }
  }

  void pass_plain(size_t start) {
    for (; at_ < source_.size(); ++at_) {
      const char letter = source_[at_];
      if ((brackets_ > 0 ? is_flow_sign(letter) : letter == '\n') ||
          (letter == ':' && is_blank(letter_at(at_ + 1))) ||
          (letter == '#' && is_blank(source_[at_ - 1]))) {
        break;
      }
    }
    if (pass_colon(start, since(start))) {
      return;
    }
    if (brackets_ == 0) {
      at_ = end_of_line(at_);
      pass_deeper_lines();
    }
    tally_.text(start, since(start), 1);
  }

  // Returns whether the text that has just ended is a key.
  bool pass_colon(size_t start, std::string_view text) {
    if (letter_at(at_) != ':') {
      return false;
    }
    ++at_;
    if (brackets_ == 0) {
      start_block_entry(start, false);
    }
    tally_.key(trimmed(text));
    return true;
  }

  // From the end of a line, over those that go on with its text.
  void pass_deeper_lines() {
    const size_t least = blocks_.empty() ? 0 : blocks_.back().column + 1;
    while (at_ < source_.size()) {
      const size_t first = std::min(source_.find_first_not_of(' ', at_ + 1), source_.size());
      if (letter_at(first) != '\n' && first - at_ - 1 < least) {
        return;
      }
      at_ = end_of_line(first);
    }
  }

  // A list may stand in the same column as its key.
  void start_block_entry(size_t start, bool is_list) {
    const size_t column = start - (source_.rfind('\n', start) + 1);
    const auto depth = [](const Block& block) { return std::pair(block.column, block.is_list); };
    const Block own{column, is_list};
    while (!blocks_.empty() && depth(blocks_.back()) > depth(own)) {
      blocks_.pop_back();
      tally_.close();
    }
    if (blocks_.empty() || depth(blocks_.back()) < depth(own)) {
      blocks_.push_back(own);
      tally_.open(start);
    }
    tally_.entry(start);
  }

  std::string_view source_;
  Tally tally_;
  size_t at_ = 0;
  std::vector<Block> blocks_;
  size_t brackets_ = 0;
  bool awaits_entry_ = false;
};

}  // namespace

void survey(std::string_view source, const YamlLimits& limits) {
  Surveyor(source, limits).run();
}

}  // namespace skew

// The words of expressions and graph lines.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "base/error.h"
#include "graph/value/value.h"

namespace skew {

class SyntaxError : public InputError {
 public:
  SyntaxError(size_t offset, const std::string& message) : InputError(message), offset_(offset) {}
  // In bytes, from the start of the text that was parsed.
  size_t offset() const { return offset_; }

 private:
  size_t offset_;
};

struct Token {
  enum class Kind : uint8_t { word, literal, sign, end };
  Kind kind = Kind::end;
  std::string_view text;  // A word may hold dots and "::", as "aten::add.Tensor" does.
  size_t offset = 0;
  Value value;  // Of a number or a string.

  // 2 to the 63rd is an int64 only after a minus sign. Its value already has that sign.
  bool needs_minus() const { return value.is<int64_t>() && value.as<int64_t>() < 0; }
};

// A cursor over one line. A '#' starts a comment.
class Tokens {
 public:
  explicit Tokens(std::string_view line) : line_(line) { read_on(); }

  const Token& peek(size_t ahead = 0) const;
  const Token& next();
  bool at_end() const { return peek().kind == Token::Kind::end; }
  bool at(std::string_view text, size_t ahead = 0) const;
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // Throws "expected <what>, found <the next token>".
  [[noreturn]] void expected(std::string_view what) const;

 private:
  void read_on() const;

  std::string_view line_;
  mutable std::deque<Token> tokens_;  // As far as the line has been read.
  size_t position_ = 0;
};

}  // namespace skew

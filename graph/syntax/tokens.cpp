#include "graph/syntax/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>

namespace skew {
namespace {

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

size_t word_length(std::string_view rest) {
  size_t length = 0;
  while (length < rest.size()) {
    if (rest.substr(length).starts_with("::")) {
      length += 2;
    } else if (is_word_letter(rest[length]) || rest[length] == '.') {
      ++length;
    } else {
      break;
    }
  }
  return length;
}

Token read_number(std::string_view rest, size_t offset) {
  size_t length = word_length(rest);
  if (length < rest.size() && std::tolower(rest[length - 1]) == 'e' &&
      (rest[length] == '-' || rest[length] == '+')) {
    length += 1 + word_length(rest.substr(length + 1));
  }
  Token token{Token::Kind::literal, rest.substr(0, length), offset};
  std::string digits(token.text);
  std::erase(digits, '_');
  const auto parse = [&](auto number) {
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number);
    if (error == std::errc::result_out_of_range) {
      throw SyntaxError(offset, formatted("the number {} is out of range", token.text));
    }
    if (error != std::errc() || stop != end) {
      throw SyntaxError(offset, formatted("'{}' is not a number", token.text));
    }
    return number;
  };
  if (digits.ends_with('j')) {
    digits.pop_back();
    token.value = std::complex<double>(0, parse(0.0));
  } else if (digits == "9223372036854775808") {
    token.value = std::numeric_limits<int64_t>::min();
  } else {
    token.value = std::ranges::all_of(digits, is_digit) ? Value(parse(int64_t{})) : parse(0.0);
  }
  return token;
}

Token read_string(std::string_view rest, size_t offset) {
  std::string text;
  for (size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == rest[0]) {
      return {Token::Kind::literal, rest.substr(0, i + 1), offset, text};
    }
    if (rest[i] == '\\' && i + 1 < rest.size()) {
      const char escaped = rest[++i];
      const size_t known = std::string_view("nt").find(escaped);
      text += known == std::string_view::npos ? escaped : "\n\t"[known];
    } else {
      text += rest[i];
    }
    if (std::iscntrl(static_cast<unsigned char>(rest[i])) != 0 && rest[i] != '\t') {
      throw SyntaxError(offset + i, "a string cannot hold this control character");
    }
  }
  throw SyntaxError(offset, "this string is never closed");
}

Token read_token(std::string_view rest, size_t offset) {
  if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
    return read_number(rest, offset);
  }
  if (is_word_letter(rest[0])) {
    return {Token::Kind::word, rest.substr(0, word_length(rest)), offset};
  }
  if (rest[0] == '"' || rest[0] == '\'') {
    return read_string(rest, offset);
  }
  constexpr std::array<std::string_view, 18> signs{"//", "==", "!=", "<=", ">=", "<",
                                                   ">",  "=",  "+",  "-",  "*",  "/",
                                                   "%",  "(",  ")",  "[",  "]",  ","};
  for (const std::string_view sign : signs) {
    if (rest.starts_with(sign)) {
      return {Token::Kind::sign, sign, offset};
    }
  }
  size_t length = 1;
  while (length < rest.size() && (static_cast<unsigned char>(rest[length]) & 0xc0U) == 0x80) {
    ++length;  // The rest of a UTF-8 character.
  }
  throw SyntaxError(offset,
                    formatted("unexpected character '{}'{}", one_line(rest.substr(0, length)),
                              length > 1 ? "; names, signs and quotes are ASCII" : ""));
}

}  // namespace

// A stretch at a time, so that a huge line is not held in tokens before it is refused.
void Tokens::read_on() const {
  constexpr int stretch = 1024;
  for (int i = 0; i < stretch; ++i) {
    const size_t end = tokens_.empty() ? 0 : tokens_.back().offset + tokens_.back().text.size();
    const size_t offset = std::min(line_.find_first_not_of(" \t\n", end), line_.size());
    if (offset == line_.size() || line_[offset] == '#') {
      tokens_.push_back({.offset = offset});
      return;
    }
    tokens_.push_back(read_token(line_.substr(offset), offset));
  }
}

const Token& Tokens::peek(size_t ahead) const {
  if (position_ + ahead >= tokens_.size() && tokens_.back().kind != Token::Kind::end) {
    read_on();
  }
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Tokens::next() {
  const Token& token = peek();
  ++position_;
  return token;
}

bool Tokens::at(std::string_view text, size_t ahead) const {
  return peek(ahead).text == text;
}

bool Tokens::accept(std::string_view text) {
  const bool found = at(text);
  position_ += found ? 1 : 0;
  return found;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) {
    expected(formatted("'{}'", text));
  }
}

void Tokens::expected(std::string_view what) const {
  throw SyntaxError(peek().offset, formatted("expected {}, found {}", what,
                                             at_end() ? "the end of the line"
                                                      : formatted("'{}'", one_line(peek().text))));
}

}  // namespace skew

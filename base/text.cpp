#define FMT_HEADER_ONLY
#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>

#include <fmt/format.h>

namespace skew {
namespace {

bool is_control(char letter) {
  return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f;
}

// Edits that turn one word into the other, whatever their case. Swapping neighbours is one edit.
size_t edit_distance(std::string_view left, std::string_view right) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(left[i])) ==
           std::tolower(static_cast<unsigned char>(right[j]));
  };
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 0; i < left.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < right.size(); ++j) {
      row[j + 1] = std::min({above[j + 1] + 1, row[j] + 1, above[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string formatted_from(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

std::string bracketed(std::span<const int64_t> numbers) {
  return formatted("[{}]", join(numbers, ", "));
}

std::string counted(size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos;
       end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string in_quotes(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      literal += {'\\', letter};
    } else if (letter == '\n') {
      literal += "\\n";
    } else if (letter == '\t') {
      literal += "\\t";
    } else {
      literal += is_control(letter) ? ' ' : letter;
    }
  }
  return literal + '"';
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("+,-./:=@_").find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) {
    return std::string(text);
  }
  return formatted("'{}'", join(split(text, '\''), "'\\''"));
}

std::string one_line(std::string_view text) {
  std::string line(trimmed(text));
  std::ranges::replace_if(line, is_control, ' ');
  return line;
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known) {
  constexpr size_t longest_name = 80;
  constexpr size_t longest_list = 16;
  name = name.substr(0, longest_name);
  std::string message = formatted("unknown {} '{}'", what, one_line(name));
  const std::string* nearest = nullptr;
  size_t least = 2 + (name.size() / 3);
  for (const std::string& candidate : known) {
    if (candidate.size() >= name.size() + least) {
      continue;
    }
    if (const size_t distance = edit_distance(name, candidate); distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) {
    return formatted("{}; did you mean '{}'?", message, *nearest);
  }
  if (!known.empty() && known.size() <= longest_list) {
    return formatted("{}; known are: {}", message, join(known, ", "));
  }
  return message;
}

uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  return hash;
}

}  // namespace skew

// Building and taking apart strings.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/base.h>

namespace skew {

std::string formatted_from(fmt::string_view format, fmt::format_args arguments);

// fmt::format, without the second that <fmt/format.h> adds to each file's compile time.
template <typename... Arguments>
std::string formatted(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return formatted_from(format.get(), fmt::make_format_args(arguments...));
}

template <typename Range, typename Show>
std::string join(const Range& items, std::string_view separator, const Show& show) {
  std::string text;
  std::string_view gap;
  for (const auto& item : items) {
    text += gap;
    text += show(item);
    gap = separator;
  }
  return text;
}

template <typename Range>
std::string join(const Range& items, std::string_view separator) {
  return join(items, separator, [](const auto& item) { return formatted("{}", item); });
}

// "[1, 2, 3]"
std::string bracketed(std::span<const int64_t> numbers);

// "1 node", "2 nodes"
std::string counted(size_t count, std::string_view noun);

std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
std::string_view first_line(std::string_view text);
std::string lower_case(std::string_view text);

// A double-quoted literal that YAML, Python, C++ and DOT all read back as `text`, but for control
// characters other than line feed and tab, which become spaces.
std::string in_quotes(std::string_view text);

// One word for a POSIX shell.
std::string shell_word(std::string_view text);

// `text` without line breaks and control characters, for a comment or a terminal.
std::string one_line(std::string_view text);

// "unknown dtype 'flaot32'; did you mean 'float32'?" Where no name is near, a short list is shown.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

// FNV-1a: the same on every machine and in every release, so it may be stored.
uint64_t stable_hash(std::string_view text);

}  // namespace skew

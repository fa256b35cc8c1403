#include "fuzz/commands/flag_values.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/algorithm.h"
#include "base/error.h"
#include "base/text.h"

namespace skew {

double parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"ms milliseconds", 1e-3},
       {"s sec secs second seconds", 1},
       {"m min mins minute minutes", 60},
       {"h hr hour hours", 3600},
       {"d day days", 86400}}};
  double seconds = 0;
  bool valid = true;
  for (std::string_view rest = trimmed(text); valid && !rest.empty();) {
    const bool first = rest.size() == trimmed(text).size();
    double number = 0;
    const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    rest.remove_prefix(stop - rest.data());
    const size_t length = std::min(rest.find_first_of("0123456789"), rest.size());
    const std::string_view word = first && rest.empty() ? "s" : trimmed(rest.substr(0, length));
    rest.remove_prefix(length);
    const auto* unit = std::ranges::find_if(
        units, [&](const auto& row) { return contains(split(row.first, ' '), word); });
    valid = error == std::errc() && unit != units.end() && number >= 0;
    seconds += valid ? number * unit->second : 0;
  }
  if (!valid || seconds <= 0 || !std::isfinite(seconds)) {
    throw InputError(formatted("'{}' is not a time such as 45s, 10m or 1h30m", one_line(text)));
  }
  return seconds;
}

uint64_t parse_count(std::string_view text) {
  std::string digits(trimmed(text));
  for (size_t end = digits.size(); end > 4 && (digits[end - 4] == ',' || digits[end - 4] == '_');
       end -= 4) {
    digits.erase(end - 4, 1);
  }
  uint64_t count = 0;
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (error != std::errc() || stop != digits.data() + digits.size()) {
    throw InputError(formatted("'{}' is not a whole number from 0 to 2^64 - 1", one_line(text)));
  }
  return count;
}

uint64_t parse_bytes(std::string_view text) {
  const std::string lower = lower_case(trimmed(text));
  double number = 0;
  const auto [stop, error] = std::from_chars(lower.data(), lower.data() + lower.size(), number);
  const std::string_view unit = trimmed(stop);
  const size_t power =
      unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
  const bool valid = error == std::errc() && power != std::string_view::npos &&
                     contains(std::array{"", "b", "ib"}, unit.substr(1));
  const double bytes = valid ? std::ldexp(number, 10 * static_cast<int>(power + 1)) : 0;
  if (std::isnan(bytes) || bytes < 1 || bytes > 0x1p62) {
    throw InputError(formatted("'{}' is not a size such as 500MB or 8GB", one_line(text)));
  }
  return static_cast<uint64_t>(bytes);
}

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard =
      parts.size() == 2 ? Shard{parse_count(parts[0]), parse_count(parts[1])} : Shard{0, 0};
  if (shard.index >= shard.count || shard.count > lane_count) {
    throw InputError(formatted("'{}' is not i/n with i from 0 to n - 1, and n at most {}",
                               one_line(text), lane_count));
  }
  return shard;
}

}  // namespace skew

#include "graph/case/version_range.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "graph/case/evaluate.h"

namespace skew {
namespace {

// The leading numbers of "2.11.0+cu130"; `text` is left at what follows them.
std::vector<int> take_numbers(std::string_view& text) {
  std::vector<int> numbers;
  for (const char* next = text.data();; ++next) {
    int number = 0;
    const auto [stop, error] = std::from_chars(next, text.data() + text.size(), number);
    if (error != std::errc()) {
      return numbers;
    }
    numbers.push_back(number);
    text.remove_prefix(stop - text.data());
    next = stop;
    if (!text.starts_with('.')) {
      return numbers;
    }
  }
}

bool meets(std::vector<int> version, std::string_view bound) {
  const size_t sign_length = std::min(bound.find_first_not_of("<>=!"), bound.size());
  const std::optional<Form> form =
      sign_length == 0 ? Form::equal : form_names.find(bound.substr(0, sign_length));
  std::string_view rest = trimmed(bound.substr(sign_length));
  const std::vector<int> limit = take_numbers(rest);
  if (!form || limit.empty() || !rest.empty()) {
    throw InputError(formatted("'{}' is not a version bound such as \"<=2.11\"", one_line(bound)));
  }
  version.resize(limit.size());
  const int order = static_cast<int>(version > limit) - static_cast<int>(version < limit);
  return apply(*form, order, 0).as<bool>();
}

}  // namespace

bool version_in_range(std::string_view version, std::string_view range) {
  const std::vector<int> numbers = take_numbers(version);
  bool admitted = true;
  if (!trimmed(range).empty()) {
    for (const std::string_view bound : split(range, ',')) {
      admitted = meets(numbers, trimmed(bound)) && admitted;
    }
  }
  return admitted;
}

}  // namespace skew

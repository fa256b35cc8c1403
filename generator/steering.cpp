#include "generator/steering.h"

#include <algorithm>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace skew {
namespace {

constexpr int most_failures = 3;
constexpr std::string_view digits = "0123456789abcdef";
constexpr size_t bits_in_a_digit = 4;

}  // namespace

std::optional<Steering::Encounter> Steering::wanted(uint64_t hash) const {
  const size_t place = hash / lane_count_ % places;
  return hash % lane_count_ == lane_ && !tried_[place]
             ? std::optional(static_cast<Encounter>(place))
             : std::nullopt;
}

int Steering::trust_in(const std::string& op) const {
  const auto found = failures_.find(op);
  return found == failures_.end() ? 100 : 100 / (1 << found->second);
}

void Steering::learn(std::span<const Encounter> tried, std::span<const std::string> operators,
                     bool failed) {
  for (const Encounter encounter : tried) {
    tried_.set(encounter);
  }
  for (const std::string& op : operators) {
    if (failed) {
      int& count = failures_[op];
      count = std::min(count + 1, most_failures);
    } else {
      failures_.erase(op);
    }
  }
}

// The places in hexadecimal, and then each operator once for each of its failures.
std::string Steering::to_text() const {
  std::string text;
  for (size_t place = 0; place < places && tried_.any(); place += bits_in_a_digit) {
    size_t digit = 0;
    for (size_t bit = 0; bit < bits_in_a_digit; ++bit) {
      digit |= static_cast<size_t>(tried_[place + bit]) << bit;
    }
    text += digits[digit];
  }
  for (const auto& [op, count] : failures_) {
    for (int i = 0; i < count; ++i) {
      text += " " + op;
    }
  }
  return text;
}

void Steering::restore(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  const std::string_view hexadecimal = words.empty() ? "" : words.front();
  if (hexadecimal.size() > places / bits_in_a_digit ||
      hexadecimal.find_first_not_of(digits) != std::string_view::npos) {
    throw InputError("a lane's steering is damaged");
  }
  for (size_t place = 0; place < hexadecimal.size() * bits_in_a_digit; ++place) {
    const size_t digit = digits.find(hexadecimal[place / bits_in_a_digit]);
    tried_[place] = ((digit >> (place % bits_in_a_digit)) & 1U) != 0;
  }
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string op(words[i]);
    learn({}, {&op, 1}, true);
  }
}

}  // namespace skew

#include "generator/choices.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace skew {

std::vector<Bytes> records_of(Bytes script) {
  std::vector<Bytes> records;
  while (!script.empty()) {
    records.push_back(script.subspan(1, std::min<size_t>(script.front(), script.size() - 1)));
    script = script.subspan(1 + records.back().size());
  }
  records.resize(std::max<size_t>(records.size(), 1));
  return records;
}

bool Choices::next_step() {
  if (current_ + 1 < unread_.size()) {
    ++current_;
    return true;
  }
  return !is_scripted();
}

size_t Choices::below(size_t bound) {
  if (bound <= 1) {
    return 0;
  }
  if (!is_scripted()) {
    return mix(state_++) % bound;
  }
  Bytes& record = unread_[current_];
  size_t word = 0;
  for (size_t rest = bound - 1; rest > 0 && !record.empty(); rest >>= 8U) {
    word = (word << 8U) | record.front();
    record = record.subspan(1);
  }
  return word % bound;
}

int64_t Choices::between(int64_t lowest, int64_t highest) {
  return highest <= lowest ? lowest : lowest + static_cast<int64_t>(below(highest - lowest + 1));
}

bool Choices::percent(int chance) {
  return between(0, 99) >= 100 - chance;
}

std::vector<size_t> Choices::permutation(size_t count) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (size_t i = 0; i < count; ++i) {
    std::swap(order[i], order[i + below(count - i)]);
  }
  return order;
}

}  // namespace skew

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

Choices::Choices(Bytes script) {
  for (const Bytes bytes : records_of(script)) {
    Record& record = records_.emplace_back(Record{.bytes = bytes});
    for (const uint8_t byte : bytes.first(std::min(bytes.size(), seed_bytes))) {
      record.seed = mix(record.seed + byte);
    }
  }
  state_ = records_.front().seed;
}

bool Choices::next_step() {
  if (current_ + 1 < records_.size()) {
    ++current_;
    return true;
  }
  return !is_scripted();
}

Choices::Answer Choices::answer(uint64_t question) {
  if (!is_scripted()) {
    return {mix(state_++)};
  }
  Record& record = records_[current_];
  const uint64_t kind = mix(question);
  const uint64_t key = mix(kind + record.times_asked[kind % record.times_asked.size()]++);
  if (record.bytes.size() <= seed_bytes) {
    return {mix(record.seed ^ key)};
  }
  const size_t slot = seed_bytes + (key % (record.bytes.size() - seed_bytes));
  record.read.set(slot);
  return {mix(record.seed ^ (key + record.bytes[slot])), record.bytes[slot] == insisting};
}

size_t Choices::below(size_t bound) {
  return bound <= 1 ? 0 : answer(bound).word % bound;
}

int64_t Choices::between(int64_t lowest, int64_t highest) {
  return highest <= lowest ? lowest : lowest + static_cast<int64_t>(below(highest - lowest + 1));
}

bool Choices::percent(int chance) {
  const auto [word, insists] = answer(~static_cast<uint64_t>(chance));
  return static_cast<int>(word % 100) >= 100 - chance || (insists && chance > 0);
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

#include "generator/choices.h"

#include <numeric>
#include <utility>

namespace skew {

size_t Choices::below(size_t bound) {
  if (bound <= 1) {
    return 0;
  }
  if (!bytes_) {
    return mix(state_++) % bound;
  }
  size_t word = 0;
  for (size_t rest = bound - 1; rest > 0 && !bytes_->empty(); rest >>= 8U) {
    word = (word << 8U) | bytes_->front();
    bytes_ = bytes_->subspan(1);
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

// The few range and variant helpers that C++20 lacks.
#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace skew {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

template <typename Range, typename Item>
bool contains(const Range& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

template <typename Range, typename Function>
auto mapped(const Range& items, const Function& function) {
  std::vector<std::decay_t<std::invoke_result_t<Function, decltype(*items.begin())>>> results;
  results.reserve(items.size());
  for (const auto& item : items) {
    results.push_back(std::invoke(function, item));
  }
  return results;
}

template <typename Item, typename Range>
void append(std::vector<Item>& items, const Range& more) {
  items.insert(items.end(), more.begin(), more.end());
}

template <typename Item>
void erase_at(std::vector<Item>& items, size_t position) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
}

template <typename Item>
void insert_at(std::vector<Item>& items, size_t position, std::type_identity_t<Item> item) {
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(position), std::move(item));
}

template <typename Item>
void sort_unique(std::vector<Item>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace skew

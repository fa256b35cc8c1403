// Values that a parent and its later children all see, even after one of them has crashed.
#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <new>
#include <span>
#include <system_error>

#include <sys/mman.h>

namespace skew {

class SharedMemory {
 public:
  explicit SharedMemory(size_t size)
      : size_(size),
        data_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)) {
    if (data_ == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot share memory with a worker");
    }
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { munmap(data_, size_); }

  std::span<uint8_t> bytes() const { return {static_cast<uint8_t*>(data_), size_}; }

 private:
  size_t size_;
  void* data_;
};

template <typename Value>
class Shared {
  using Cell = std::atomic<Value>;
  static_assert(Cell::is_always_lock_free);

 public:
  Value get() const { return cell_->load(); }
  void set(Value value) const { cell_->store(value); }

 private:
  SharedMemory memory_{sizeof(Cell)};
  Cell* cell_ = new (memory_.bytes().data()) Cell();
};

// To be read only while the process that sets them waits, or after it has died.
class SharedBytes {
 public:
  explicit SharedBytes(size_t capacity) : memory_(capacity) {}

  std::span<const uint8_t> get() const { return memory_.bytes().first(size_.get()); }
  // What is beyond the capacity is cut off.
  void set(std::span<const uint8_t> bytes) const {
    size_.set(std::min(bytes.size(), memory_.bytes().size()));
    std::ranges::copy(bytes.first(size_.get()), memory_.bytes().begin());
  }

 private:
  SharedMemory memory_;
  Shared<size_t> size_;
};

}  // namespace skew

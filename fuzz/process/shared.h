// A value that a parent and its later children all see, even after one of them has crashed.
#pragma once

#include <atomic>
#include <cerrno>
#include <new>
#include <system_error>

#include <sys/mman.h>

namespace skew {

template <typename Value>
class Shared {
  using Cell = std::atomic<Value>;
  static_assert(Cell::is_always_lock_free);

 public:
  Shared() {
    void* page =
        mmap(nullptr, sizeof(Cell), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot share memory with a worker");
    }
    cell_ = new (page) Cell();
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(cell_, sizeof(Cell)); }

  Value get() const { return cell_->load(); }
  void set(Value value) const { cell_->store(value); }

 private:
  Cell* cell_;
};

}  // namespace skew

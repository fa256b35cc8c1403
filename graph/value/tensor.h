// A handle to a LibTorch tensor that needs no ATen header, each of which takes seconds to compile.
// graph/torch/ implements it; operators are called through graph/ops/operator.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "graph/value/dtype.h"

namespace c10 {
struct TensorImpl;
}

namespace skew {

using Ints = std::vector<int64_t>;
using IntSpan = std::span<const int64_t>;

// Copies share the tensor, as in ATen, and are equal only to each other.
class Tensor {
 public:
  Tensor() = default;
  Tensor(const Tensor& other);
  Tensor(Tensor&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  Tensor& operator=(Tensor other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~Tensor();
  bool operator==(const Tensor&) const = default;

  // A one-dimensional tensor on a new, uninitialised storage.
  static Tensor allocate(DType dtype, int64_t elements);

  // A new tensor on this one's storage, with no lazy flags and no autograd history. Throws a
  // ProgramError if it would reach past the storage.
  Tensor on_storage(DType dtype, IntSpan size, IntSpan stride, int64_t offset) const;

  bool defined() const { return impl_ != nullptr; }
  DType dtype() const;
  IntSpan size() const;
  IntSpan stride() const;
  size_t rank() const { return size().size(); }
  int64_t offset() const;
  int64_t numel() const;

  // Lazy conjugation and negation: flags that change how the stored values are read.
  bool is_conj() const;
  bool is_neg() const;
  void set_lazy_flags(bool conj, bool neg);
  bool requires_grad() const;
  void set_requires_grad();

  std::span<std::byte> storage() const;
  // Equal for tensors that share a storage.
  const void* storage_id() const;
  // The elements in row-major order, with the lazy flags applied.
  std::vector<std::byte> packed() const;

 private:
  friend struct TensorAccess;
  c10::TensorImpl* impl_ = nullptr;
};

}  // namespace skew

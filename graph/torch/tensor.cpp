// Tensor, and its conversions, on top of c10::TensorImpl.
#include "graph/value/tensor.h"

#include <array>
#include <cstring>

#include <ATen/EmptyTensor.h>

#include "base/text.h"
#include "graph/torch/aten.h"
#include "graph/torch/gpu.h"
#include "graph/value/limit_error.h"
#include "graph/value/strides.h"

namespace skew {

struct TensorAccess {
  static c10::TensorImpl*& impl(Tensor& tensor) { return tensor.impl_; }
  static c10::TensorImpl* impl(const Tensor& tensor) { return tensor.impl_; }
};

namespace {

using ImplPointer = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

constexpr std::array aten_dtypes{at::kBool,  at::kByte,   at::kChar,         at::kShort,
                                 at::kInt,   at::kLong,   at::kHalf,         at::kBFloat16,
                                 at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble};

}  // namespace

at::Tensor to_aten(const Tensor& tensor) {
  return tensor.defined() ? at::Tensor(ImplPointer::reclaim_copy(TensorAccess::impl(tensor)))
                          : at::Tensor();
}

at::ScalarType to_aten(DType dtype) {
  return aten_dtypes[static_cast<size_t>(dtype)];
}

Tensor from_aten(at::Tensor tensor) {
  Tensor handle;
  if (tensor.defined()) {
    from_aten(tensor.scalar_type());
    if (!(tensor.is_cpu() || tensor.is_cuda()) || !tensor.has_storage() || tensor.is_nested() ||
        tensor._is_zerotensor()) {
      throw LimitError("skew holds only strided tensors on the CPU or a CUDA GPU");
    }
    TensorAccess::impl(handle) = tensor.unsafeReleaseTensorImpl();
  }
  return handle;
}

DType from_aten(at::ScalarType dtype) {
  for (size_t i = 0; i < aten_dtypes.size(); ++i) {
    if (aten_dtypes[i] == dtype) {
      return static_cast<DType>(i);
    }
  }
  throw LimitError(formatted("skew does not hold tensors of dtype {}", c10::toString(dtype)));
}

Tensor::Tensor(const Tensor& other)
    : impl_(other.defined() ? ImplPointer::reclaim_copy(other.impl_).release() : nullptr) {}

Tensor::~Tensor() {
  if (defined()) {
    ImplPointer::reclaim(impl_);
  }
}

Tensor Tensor::allocate(DType dtype, int64_t elements) {
  try {
    return from_aten(at::Tensor(at::detail::empty_cpu({elements}, to_aten(dtype))));
  } catch (const c10::Error& error) {
    throw ProgramError(error.what_without_backtrace());
  }
}

Tensor Tensor::on_storage(DType dtype, IntSpan size, IntSpan stride, int64_t offset) const {
  if (storage_end(size, stride, offset) > std::ssize(storage()) / element_bytes(dtype)) {
    throw ProgramError("a view reaches past its storage");
  }
  const c10::DispatchKeySet keys(impl_->is_cuda() ? c10::DispatchKey::CUDA : c10::DispatchKey::CPU);
  auto view = at::detail::make_tensor<c10::TensorImpl>(c10::Storage(impl_->storage()), keys,
                                                       c10::scalarTypeToTypeMeta(to_aten(dtype)));
  view.unsafeGetTensorImpl()->set_sizes_and_strides(c10::IntArrayRef(size.data(), size.size()),
                                                    c10::IntArrayRef(stride.data(), stride.size()),
                                                    offset);
  return from_aten(std::move(view));
}

DType Tensor::dtype() const {
  return from_aten(impl_->dtype().toScalarType());
}

IntSpan Tensor::size() const {
  return {impl_->sizes().data(), impl_->sizes().size()};
}

IntSpan Tensor::stride() const {
  return {impl_->strides().data(), impl_->strides().size()};
}

int64_t Tensor::offset() const {
  return impl_->storage_offset();
}

int64_t Tensor::numel() const {
  return impl_->numel();
}

bool Tensor::is_conj() const {
  return impl_->is_conj();
}

bool Tensor::is_neg() const {
  return impl_->is_neg();
}

void Tensor::set_lazy_flags(bool conj, bool neg) {
  if (conj) {
    impl_->_set_conj(true);
  }
  impl_->_set_neg(neg);
}

bool Tensor::requires_grad() const {
  return impl_->requires_grad();
}

void Tensor::set_requires_grad() {
  impl_->set_requires_grad(true);
}

std::span<std::byte> Tensor::storage() const {
  const c10::Storage& storage = impl_->storage();
  return {static_cast<std::byte*>(storage.mutable_data()), storage.nbytes()};
}

const void* Tensor::storage_id() const {
  return impl_->storage().unsafeGetStorageImpl();
}

std::vector<std::byte> Tensor::packed() const {
  constexpr int64_t most_bytes = int64_t{1} << 31U;
  if (numel() > most_bytes / element_bytes(dtype())) {
    throw LimitError("skew reads no tensor larger than 2 GiB");
  }
  if (impl_->is_cuda()) {
    Tensor copy = storage_on_host(*this).on_storage(dtype(), size(), stride(), offset());
    copy.set_lazy_flags(is_conj(), is_neg());
    return copy.packed();
  }
  if (is_conj() || is_neg()) {
    try {
      return from_aten(to_aten(*this).resolve_conj().resolve_neg()).packed();
    } catch (const c10::Error& error) {
      throw LimitError(error.what_without_backtrace());
    }
  }
  const size_t bytes = impl_->itemsize();
  std::vector<std::byte> elements(numel() * bytes);
  const std::byte* source = storage().data();
  if (impl_->is_contiguous() && !elements.empty()) {
    std::memcpy(elements.data(), source + (offset() * bytes), elements.size());
    return elements;
  }
  std::byte* next = elements.data();
  for_each_position(*this, [&](int64_t position) {
    std::memcpy(next, source + (position * bytes), bytes);
    next += bytes;
  });
  return elements;
}

}  // namespace skew

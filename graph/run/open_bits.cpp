#include "graph/run/open_bits.h"

#include <cmath>

namespace skew {
namespace {

// Of those that were written: the others hold whatever the allocator left.
template <typename Test>
bool any_element(const Audit::Storage& storage, DType dtype, const Test& holds) {
  const int64_t width = element_bytes(dtype);
  const std::span<const std::byte> bytes = storage.keep.storage();
  const int64_t end = std::min(storage.promised_bytes, std::ssize(bytes));
  const auto is_unset = [&](int64_t at) {
    return !storage.unset.empty() &&
           std::any_of(storage.unset.begin() + at, storage.unset.begin() + at + width,
                       std::identity());
  };
  for (int64_t at = 0; at + width <= end; at += width) {
    if (!is_unset(at) && holds(&bytes[at])) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool shows_open_bits(const Audit::Storage& storage, DType dtype) {
  if (!storage.written_as) {
    return false;
  }
  const auto is_foreign = [&](DType other) { return real_dtype(other) != real_dtype(dtype); };
  const auto hides_payload = [&](DType other) {
    const DType real = real_dtype(other);
    return is_foreign(other) && is_floating(real) &&
           any_element(storage, real, [&](const std::byte* element) {
             return std::isnan(read_floating(real, element));
           });
  };
  const auto is_no_bool = [](const std::byte* element) { return *element > std::byte{1}; };
  if (is_foreign(*storage.written_as) &&
      (storage.quality != Quality::exact ||
       (dtype == DType::boolean && any_element(storage, dtype, is_no_bool)))) {
    return true;
  }
  // A compiler may carry a write to a view back through the dtype of the view's base. At most
  // that quiets a wide NaN, whose upper part is a NaN in a narrower float either way.
  const DType base = storage.keep.dtype();
  const bool is_narrower =
      is_floating(dtype) && element_bytes(dtype) < element_bytes(real_dtype(base));
  return hides_payload(*storage.written_as) || (!is_narrower && hides_payload(base));
}

}  // namespace skew

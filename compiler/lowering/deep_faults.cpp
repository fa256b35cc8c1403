#include "compiler/lowering/deep_faults.h"

#include <algorithm>

namespace skew::compiler {
namespace {

bool is_strided(const View& view) {
  return view.rank() > 0 && view.layout.stride.back() != 1;
}

bool is_symbolic(const View& view) {
  return !std::ranges::all_of(view.layout.size, &Size::is_constant);
}

size_t length_of(const Symbolic& list) {
  const auto* items = list.get<Symbolics>();
  return items == nullptr ? 0 : items->size();
}

bool is_deep_flip(const Site& site) {
  const View& x = site.self();
  return length_of(site["dims"]) >= 2 && x.rank() >= 4 && is_integral(x.dtype) &&
         x.layout.offset != 0 && is_strided(x) && is_symbolic(x) &&
         !site.emit.settings().merge_loops;
}

bool is_deep_deviation(const Site& site) {
  return site.op.name.starts_with("std") && length_of(site["dim"]) >= 2 && site.flag("keepdim") &&
         is_half(site.self().dtype) && is_strided(site.self()) && is_symbolic(site.self()) &&
         site.emit.settings().tile_reductions;
}

bool is_deep_triangle(const Site& site) {
  const View& x = site.self();
  const Size diagonal = site.size("diagonal");
  return site.op.name == "tril" && x.rank() >= 3 && diagonal.is_constant() &&
         diagonal.constant() < 0 && is_integral(x.dtype) && x.layout.offset != 0 && is_symbolic(x);
}

bool is_deep_cat(const Site& site) {
  const Symbolics& parts = *site["tensors"].get<Symbolics>();
  const View& first = Site::as_tensor(parts.front());
  const View& last = Site::as_tensor(parts.back());
  const size_t dim = site.dim("dim", first.rank());
  return parts.size() >= 3 && dim > 0 && dim + 1 < first.rank() && first.dtype != last.dtype &&
         is_strided(last) && is_symbolic(first) && !site.emit.settings().reuse_buffers;
}

bool is_deep_alpha(const Site& site) {
  const auto* other = site.arguments[1].get<View>();
  return site.op.name != "add" && other != nullptr && other->rank() != site.self().rank() &&
         other->dtype != site.self().dtype && is_strided(*other) && is_symbolic(*other) &&
         !site.emit.settings().simplify;
}

bool is_deep_gather(const Site& site) {
  const View& x = site.self();
  return site.op.name == "gather" && x.rank() >= 3 && site.dim("dim", x.rank()) == 0 &&
         x.dtype == DType::float64 && x.layout.offset != 0 && is_symbolic(x) &&
         site.emit.settings().vector_width > 0;
}

}  // namespace

bool strikes(Fault fault, const Site& site) {
  if (!site.emit.has_fault(fault)) {
    return false;
  }
  switch (fault) {
    case Fault::deep_flip:
      return is_deep_flip(site);
    case Fault::deep_deviation:
      return is_deep_deviation(site);
    case Fault::deep_triangle:
      return is_deep_triangle(site);
    case Fault::deep_cat:
      return is_deep_cat(site);
    case Fault::deep_alpha:
      return is_deep_alpha(site);
    case Fault::deep_gather:
      return is_deep_gather(site);
    default:
      return true;
  }
}

}  // namespace skew::compiler

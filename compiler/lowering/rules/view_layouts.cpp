#include "compiler/lowering/rules/view_layouts.h"

#include "base/algorithm.h"

namespace skew::compiler {

Layout narrowed(Layout layout, size_t dim, const Size& start, const Size& length) {
  layout.offset = layout.offset + (start * layout.stride[dim]);
  layout.size[dim] = length;
  return layout;
}

Layout without_dim(Layout layout, size_t dim) {
  erase_at(layout.size, dim);
  erase_at(layout.stride, dim);
  return layout;
}

Layout unsqueezed(Layout layout, size_t dim) {
  insert_at(layout.stride, dim, dim < layout.rank() ? layout.size[dim] * layout.stride[dim] : 1);
  insert_at(layout.size, dim, 1);
  return layout;
}

}  // namespace skew::compiler

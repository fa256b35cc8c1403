// The views that other rules are built from.
#pragma once

#include "compiler/ir/program.h"

namespace skew::compiler {

Layout narrowed(Layout layout, size_t dim, const Size& start, const Size& length);
Layout without_dim(Layout layout, size_t dim);
Layout unsqueezed(Layout layout, size_t dim);

}  // namespace skew::compiler

// From a position in a buffer back to the coordinates at which its kernel wrote it. This is what
// lets fusion see through every view, as_strided included, with no rule for any of them.
#pragma once

#include <span>

#include "compiler/ir/formula.h"

namespace skew::compiler {

// `written` are the axes of a kernel that fills its buffer in order; `position` is in terms of the
// axes `reading`. The result is free of division wherever no coordinate can carry into the next.
Sizes coordinates_at(const Size& position, std::span<const Axis> written,
                     std::span<const Axis> reading);

// `size` with each of the axes replaced by its coordinate.
Size at_coordinates(const Size& size, std::span<const Axis> axes, const Sizes& coordinates);

}  // namespace skew::compiler

#include "compiler/passes/coordinates.h"

#include <algorithm>
#include <optional>

namespace skew::compiler {
namespace {

// Whether 0 <= coordinate < extent for all values of the axes, by the look of it alone.
bool evidently_within(const Size& coordinate, const Size& extent, std::span<const Axis> axes) {
  Size lowest = coordinate;
  Size highest = coordinate;
  for (const Axis& axis : axes) {
    const std::optional<int64_t> slope = linear_coefficient(coordinate, axis.symbol);
    if (!slope) {
      return false;
    }
    if (*slope != 0) {
      const Size own = Size::of(axis.symbol) * *slope;
      const Size reach = (axis.extent - 1) * *slope;
      lowest = lowest - own + (*slope < 0 ? reach : 0);
      highest = highest - own + (*slope > 0 ? reach : 0);
    }
  }
  const Size room = extent - 1 - highest;
  return lowest.is_constant() && lowest.constant() >= 0 && room.is_constant() &&
         room.constant() >= 0;
}

}  // namespace

Sizes coordinates_at(const Size& position, std::span<const Axis> written,
                     std::span<const Axis> reading) {
  Sizes coordinates(written.size());
  Size rest = position;
  for (size_t i = written.size(); i-- > 1;) {
    const Size& extent = written[i].extent;
    const Division division = divide_terms(rest, extent);
    const bool carries = !evidently_within(division.remainder, extent, reading);
    const Size outer = carries ? floor_divide(rest, extent) : division.quotient;
    coordinates[i] = carries ? rest - (outer * extent) : division.remainder;
    rest = outer;
  }
  if (!written.empty()) {
    coordinates[0] = rest;
  }
  return coordinates;
}

Size at_coordinates(const Size& size, std::span<const Axis> axes, const Sizes& coordinates) {
  return substitute(size, [&](Symbol symbol) -> const Size* {
    const auto axis = std::ranges::find(axes, symbol, &Axis::symbol);
    return axis == axes.end() ? nullptr : &coordinates[axis - axes.begin()];
  });
}

}  // namespace skew::compiler

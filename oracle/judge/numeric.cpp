#include "oracle/judge/numeric.h"

#include <algorithm>
#include <cmath>

namespace skew {
namespace {

Ints coordinates_of(size_t position, IntSpan size) {
  Ints coordinates(size.size());
  for (size_t dim = size.size(); dim-- > 0;) {
    coordinates[dim] = static_cast<int64_t>(position) % size[dim];
    position /= size[dim];
  }
  return coordinates;
}

}  // namespace

double tolerance(DType dtype, Number expected) {
  const double size = std::isfinite(magnitude(expected)) ? magnitude(expected) : 0;
  switch (real_dtype(dtype)) {
    case DType::float16:
      return 1e-5 + (1e-3 * size);
    case DType::bfloat16:
      return 1e-5 + (1.6e-2 * size);
    case DType::float32:
      return 1e-5 + (1.3e-6 * size);
    case DType::float64:
      return 1e-7 + (1e-7 * size);
    default:
      return 0;
  }
}

double largest_magnitude(const Snapshot& tensor) {
  double largest = 0;
  for (size_t i = 0, count = tensor.count(); i < count; ++i) {
    const double size = magnitude(number_in(tensor, i));
    largest = std::isfinite(size) ? std::max(largest, size) : largest;
  }
  return largest;
}

std::vector<size_t> unequal_elements(const Snapshot& eager, const Snapshot& compiled, bool exact) {
  const DType dtype = eager.dtype;
  const bool is_whole = is_integral(dtype);
  const auto differs = [&](size_t i) {
    if (is_whole) {
      return read_integer(dtype, eager.element(i)) != read_integer(dtype, compiled.element(i));
    }
    const Number expected = number_in(eager, i);
    const Number actual = number_in(compiled, i);
    return expected != actual &&
           distance(expected, actual) > (exact ? 0 : tolerance(dtype, expected));
  };
  std::vector<size_t> elements;
  for (size_t i = 0, count = eager.count(); i < count; ++i) {
    if (differs(i)) {
      elements.push_back(i);
    }
  }
  elements.shrink_to_fit();
  return elements;
}

bool excuse_by_reference(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise,
                         std::vector<size_t>& elements) {
  bool eager_is_off = false;
  const bool is_whole = is_integral(eager.dtype);
  std::erase_if(elements, [&](size_t i) {
    const Number truth = number_in(precise, i);
    const double eager_error = distance(number_in(eager, i), truth);
    const double compiled_error = distance(number_in(compiled, i), truth);
    const double allowed = tolerance(eager.dtype, truth);
    eager_is_off = eager_is_off || (compiled_error <= allowed && eager_error > allowed);
    if (is_whole) {
      // Beyond 2^53 both may round to the reference's double; that excuses nothing.
      return eager_error > 0 && compiled_error <= eager_error;
    }
    return compiled_error <= (allowed_error_ratio * eager_error) + allowed;
  });
  return eager_is_off;
}

void describe_elements(std::string_view title, const Snapshot& eager, const Snapshot& compiled,
                       const Snapshot* precise, const std::vector<size_t>& elements,
                       bool whole_storage, Outcome& outcome) {
  constexpr size_t most_shown = 4;
  outcome.detail = formatted("{} of {} {}of {}", elements.size(), counted(eager.count(), "element"),
                             whole_storage ? "in the storage " : "", title);
  for (const size_t i : std::span(elements).first(std::min(elements.size(), most_shown))) {
    const auto text_in = [&](const Snapshot& side) {
      return to_text(read_element(side.dtype, side.element(i)));
    };
    const Contrast& line = outcome.contrasts.emplace_back(Contrast{
        "at " + (whole_storage ? std::to_string(i) : bracketed(coordinates_of(i, eager.size))),
        text_in(eager), text_in(compiled), precise != nullptr ? text_in(*precise) : ""});
    outcome.detail +=
        formatted("\n  {}: eager {}, compiled {}{}{}", line.what, line.eager, line.compiled,
                  precise != nullptr ? ", in float64 " : "", line.precise);
  }
}

}  // namespace skew

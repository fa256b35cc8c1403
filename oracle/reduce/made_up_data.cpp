#include "oracle/reduce/made_up_data.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "graph/yaml/tensor_file.h"

namespace skew {

std::optional<Data> made_up_data(DType dtype, size_t count,
                                 const std::function<double(size_t)>& number_at, int64_t seed) {
  constexpr double widest_range = 1e9;
  if (count <= most_inline_values) {
    return std::nullopt;
  }
  double lowest = widest_range;
  double highest = -widest_range;
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < count; ++i) {
    const double number = number_at(i);
    if (std::isnan(number) || std::abs(number) > widest_range) {
      return std::nullopt;
    }
    lowest = std::min(lowest, number);
    highest = std::max(highest, number);
    sum += number;
    squares += number * number;
  }
  if (is_integral(dtype)) {
    return Data{.fill = Fill::integers,
                .range = {static_cast<int64_t>(lowest), static_cast<int64_t>(highest)},
                .seed = seed};
  }
  const double mean = sum / static_cast<double>(count);
  const double variance = std::max((squares / static_cast<double>(count)) - (mean * mean), 0.0);
  const double reach = std::numbers::sqrt3 * std::sqrt(variance);
  const auto brief = [&](double bound) {
    return std::stod(formatted("{:.3g}", std::clamp(bound, lowest, highest)));
  };
  return Data{
      .fill = Fill::uniform, .range = {brief(mean - reach), brief(mean + reach)}, .seed = seed};
}

}  // namespace skew

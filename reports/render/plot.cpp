#include "reports/render/plot.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "reports/render/markup.h"

namespace skew {
namespace {

constexpr double width = 440;
constexpr double height = 150;
constexpr double most_ticks = 5;

// 1, 2 or 5 times a power of ten, and at least 1.
double round_step(double range) {
  const double least = std::max(range / most_ticks, 1.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) {
      return factor * power;
    }
  }
  return 10 * power;
}

struct Unit {
  double size;
  const char* suffix;
};

// The largest that fits twice.
template <size_t Count>
Unit unit_for(double range, const std::array<Unit, Count>& units) {
  const auto found =
      std::ranges::find_if(units, [&](const Unit& unit) { return range >= 2 * unit.size; });
  return found == units.end() ? units.back() : *found;
}

}  // namespace

std::string plot(const std::string& title, const Timeline& points, double start, double end) {
  constexpr std::array<Unit, 4> times{{{86400, " d"}, {3600, " h"}, {60, " min"}, {1, " s"}}};
  constexpr std::array<Unit, 3> counts{{{1e6, "M"}, {1e3, "k"}, {1, ""}}};
  const double seconds = std::max(end - start, 1.0);
  const auto highest = static_cast<double>(points.empty() ? 0 : points.back().second);
  const double step = round_step(highest);
  const double top = std::max(std::ceil(highest / step), 1.0) * step;
  const auto x = [&](double time) { return width * std::clamp(time / seconds, 0.0, 1.0); };
  const auto y = [&](double count) { return height * (1 - (count / top)); };

  std::string text = formatted(
      R"(<figure><figcaption>{0}</figcaption><svg class="plot" role="img" aria-label="{0}" viewBox="-44 -10 {1} {2}">)",
      markup_text(title), width + 70, height + 34);
  const Unit count = unit_for(top, counts);
  for (int tick = 0; tick * step <= top; ++tick) {
    text += formatted(
        R"(<path class="grid" d="M0 {0:.1f}H{1}"/><text class="y" x="-6" y="{0:.1f}">{2:g}{3}</text>)",
        y(tick * step), width, tick * step / count.size, tick == 0 ? "" : count.suffix);
  }
  const Unit time = unit_for(seconds, times);
  const double pace = round_step(seconds / time.size);
  for (int tick = 0; tick * pace * time.size <= seconds; ++tick) {
    text += formatted(R"(<text class="x" x="{:.1f}" y="{}">{:g}{}</text>)",
                      x(tick * pace * time.size), height + 17, tick * pace, time.suffix);
  }
  const std::string line = join(points, " ", [&](const auto& point) {
    return formatted("{:.1f},{:.1f}", x(point.first - start), y(static_cast<double>(point.second)));
  });
  return text + formatted(R"(<polyline points="{}"/></svg></figure>)", line);
}

}  // namespace skew

#include "reports/render/graph_picture.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/print/drawing.h"
#include "reports/render/markup.h"

namespace skew {
namespace {

constexpr size_t most_boxes = 200;
constexpr size_t longest_label = 64;
constexpr double letter_width = 7.3;
constexpr double padding = 10;
constexpr double box_height = 26;
constexpr double layer_height = 56;
constexpr double gap = 14;

// A box, or the room for an arrow that passes through a layer.
struct Spot {
  size_t layer = 0;
  double width = 0;
  std::vector<size_t> above;
  double x = 0;  // Of its middle, from the middle of the picture.

  double top() const { return static_cast<double>(layer) * layer_height; }
};

std::string shortened(const std::string& label) {
  return label.size() <= longest_label ? label : label.substr(0, longest_label - 3) + "...";
}

// Each box lies below all that it uses, and an input just above its first user.
std::vector<size_t> layers_of(const std::vector<Box>& boxes) {
  std::vector<size_t> layers(boxes.size());
  std::vector<size_t> first_use(boxes.size(), boxes.size());
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (const size_t source : boxes[i].sources) {
      layers[i] = std::max(layers[i], layers[source] + 1);
    }
    if (i + 1 == boxes.size()) {
      layers[i] = std::ranges::max(std::span(layers).first(std::max<size_t>(i, 1))) + 1;
    }
    for (const size_t source : boxes[i].sources) {
      first_use[source] = std::min(first_use[source], layers[i]);
    }
  }
  for (size_t i = 0; i < boxes.size(); ++i) {
    if (boxes[i].sources.empty() && first_use[i] < boxes.size()) {
      layers[i] = first_use[i] - 1;
    }
  }
  return layers;
}

// The boxes' places come first.
std::vector<Spot> places_of(const std::vector<Box>& boxes) {
  const std::vector<size_t> layers = layers_of(boxes);
  std::vector<Spot> places;
  for (size_t i = 0; i < boxes.size(); ++i) {
    const auto letters = static_cast<double>(shortened(boxes[i].label).size());
    places.push_back({.layer = layers[i], .width = (letters * letter_width) + (2 * padding)});
  }
  for (size_t i = 0; i < boxes.size(); ++i) {
    for (size_t last : boxes[i].sources) {
      while (places[last].layer + 1 < layers[i]) {
        places.push_back({.layer = places[last].layer + 1, .above = {last}});
        last = places.size() - 1;
      }
      places[i].above.push_back(last);
    }
  }
  return places;
}

// Each layer is ordered by where its arrows come from, and centred. Returns the greatest width.
double arrange(std::vector<Spot>& places, size_t layer_count) {
  std::vector<std::vector<Spot*>> layers(layer_count);
  for (Spot& place : places) {
    layers[place.layer].push_back(&place);
  }
  double widest = 0;
  for (std::vector<Spot*>& layer : layers) {
    double width = -gap;
    for (Spot* place : layer) {
      for (const size_t source : place->above) {
        place->x += places[source].x / static_cast<double>(place->above.size());
      }
      width += place->width + gap;
    }
    std::ranges::stable_sort(layer, {}, &Spot::x);
    double left = -width / 2;
    for (Spot* place : layer) {
      place->x = left + (place->width / 2);
      left += place->width + gap;
    }
    widest = std::max(widest, width);
  }
  return widest;
}

// It meets each box as near to the other as the box's width allows.
std::string arrow(const Spot& from, const Spot& to) {
  const auto towards = [](const Spot& place, double x) {
    return std::clamp(x, place.x - (place.width / 3), place.x + (place.width / 3));
  };
  const double middle = (from.x + to.x) / 2;
  const double start = from.top() + box_height;
  const bool ends = to.width > 0;
  return formatted(
      R"(<path class="{0}" d="M{1:.0f} {2:.0f}C{1:.0f} {3:.0f} {4:.0f} {3:.0f} {4:.0f} {5:.0f}v{6:.0f}"/>)",
      ends ? "arrow" : "line", towards(from, middle), start, start + 12, towards(to, middle),
      to.top() - 7, ends ? 6 : box_height + 7);
}

}  // namespace

std::string graph_picture(const Case& test, std::optional<size_t> marked) {
  const std::vector<Box> boxes = boxes_of(test);
  if (boxes.size() > most_boxes) {
    return formatted("<p>{} are too many to draw.</p>", counted(test.graph.nodes.size(), "node"));
  }
  std::vector<Spot> places = places_of(boxes);
  const Spot& last = places[boxes.size() - 1];
  const double width = arrange(places, last.layer + 1) + 4;
  const double height = last.top() + box_height + 4;
  std::string text = formatted(
      R"(<svg class="graph" role="img" aria-label="The graph" style="--width: {0:.0f}px" width="{0:.0f}" height="{1:.0f}" viewBox="{2:.0f} -2 {0:.0f} {1:.0f}">)",
      width, height, -width / 2);
  for (const Spot& place : places) {
    for (const size_t source : place.above) {
      text += arrow(places[source], place);
    }
  }
  for (size_t i = 0; i < boxes.size(); ++i) {
    const Box& box = boxes[i];
    const Spot& place = places[i];
    const char* kind = box.node ? "node" : "end";
    text += formatted(
        R"(<g class="{}"><title>{}</title><rect x="{:.0f}" y="{:.0f}" width="{:.0f}" height="{:.0f}" rx="{}"/>)"
        R"(<text x="{:.0f}" y="{:.0f}">{}</text></g>)",
        box.node && box.node == marked ? "failing" : kind, markup_text(box.label),
        place.x - (place.width / 2), place.top(), place.width, box_height, box.node ? 4 : 13,
        place.x, place.top() + 17, markup_text(shortened(box.label)));
  }
  return text + "</svg>";
}

}  // namespace skew

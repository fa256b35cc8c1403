#include "oracle/judge/peers.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "oracle/judge/numeric.h"

namespace skew {
namespace {

constexpr size_t fewest_elements = 1024;
constexpr size_t fewest_peers = 32;
constexpr size_t most_peers = 2048;
// Much smaller elements may be small since they cancel, and so be less accurate.
constexpr size_t most_octaves_below = 2;

// Zeros have the first, out of the others' reach. Then there is one for each power of two.
using Limits = std::numeric_limits<double>;
constexpr int lowest_exponent = Limits::min_exponent - Limits::digits;
constexpr size_t first_octave = most_octaves_below + 1;
constexpr size_t octaves = first_octave + (Limits::max_exponent - lowest_exponent);

size_t octave_of(double size) {
  return size == 0 ? 0 : first_octave + (std::ilogb(size) - lowest_exponent);
}

// Evenly spread over all that it is offered.
class Sample {
 public:
  const std::vector<double>& values() const { return values_; }

  bool wants_next() { return (offered_++ & (step_ - 1)) == 0; }

  void add(double value) {
    values_.push_back(value);
    if (values_.size() == most_peers) {
      for (size_t i = 0; i < most_peers / 2; ++i) {
        values_[i] = values_[2 * i];
      }
      values_.resize(most_peers / 2);
      step_ *= 2;
    }
  }

 private:
  std::vector<double> values_;
  size_t offered_ = 0;
  size_t step_ = 1;
};

// The largest that is usual. A normal distribution's 99th percentile is about four times its
// median, and that limit keeps a minority of unstable elements from excusing the others.
double usual_error(std::vector<double> errors) {
  const auto quantile = [&](double share) {
    const auto place = static_cast<std::ptrdiff_t>(share * static_cast<double>(errors.size() - 1));
    std::ranges::nth_element(errors, errors.begin() + place);
    return errors[place];
  };
  const double usual = std::min(quantile(0.99), 4 * quantile(0.5));
  return std::isfinite(usual) ? usual : 0;
}

std::vector<double> usual_errors_by_octave(const Snapshot& eager, const Snapshot& precise) {
  std::vector<Sample> samples(octaves);
  for (size_t i = 0, count = eager.count(); i < count; ++i) {
    const Number truth = number_in(precise, i);
    if (const double size = magnitude(truth); std::isfinite(size)) {
      if (Sample& sample = samples[octave_of(size)]; sample.wants_next()) {
        sample.add(distance(number_in(eager, i), truth));
      }
    }
  }
  std::vector<double> usual(octaves);
  for (size_t octave = 0; octave < octaves; ++octave) {
    std::vector<double> peers = samples[octave].values();
    const size_t deepest = peers.empty() ? 0 : std::min(octave, most_octaves_below);
    for (size_t below = 1; below <= deepest && peers.size() < fewest_peers; ++below) {
      append(peers, samples[octave - below].values());
    }
    usual[octave] = peers.size() < fewest_peers ? 0 : usual_error(std::move(peers));
  }
  return usual;
}

}  // namespace

bool is_as_accurate(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise) {
  if (is_integral(eager.dtype)) {
    return false;
  }
  double eager_squares = 0;
  double compiled_squares = 0;
  for (size_t i = 0, count = eager.count(); i < count; ++i) {
    const Number truth = number_in(precise, i);
    const double eager_error = distance(number_in(eager, i), truth);
    const double compiled_error = distance(number_in(compiled, i), truth);
    if (std::isfinite(eager_error)) {
      eager_squares += eager_error * eager_error;
      compiled_squares += compiled_error * compiled_error;
    }
  }
  return std::isfinite(eager_squares) && eager_squares > 0 &&
         std::sqrt(compiled_squares) <= allowed_error_ratio * std::sqrt(eager_squares);
}

void excuse_by_peers(const Snapshot& eager, const Snapshot& compiled, const Snapshot& precise,
                     std::vector<size_t>& elements) {
  if (eager.count() < fewest_elements) {
    return;
  }
  const std::vector<double> usual = usual_errors_by_octave(eager, precise);
  std::erase_if(elements, [&](size_t i) {
    const Number truth = number_in(precise, i);
    const double size = magnitude(truth);
    return std::isfinite(size) &&
           distance(number_in(compiled, i), truth) <= allowed_error_ratio * usual[octave_of(size)];
  });
}

}  // namespace skew

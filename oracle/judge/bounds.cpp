#include "oracle/judge/bounds.h"

#include <algorithm>
#include <cmath>

#include "graph/case/devices.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/stability.h"

namespace skew {
namespace {

Case on_host(Case test, size_t call) {
  const Precision precision = precision_of(test);
  test.calls = {test.calls[call]};
  test.device = "cpu";
  test.options["precision.matmul"] = std::string(float32_names[precision.matmul]);
  test.options["precision.convolution"] = std::string(float32_names[precision.convolution]);
  return test;
}

// With `above` of the values above it, or 0 if there are not so many.
double largest_but(std::vector<double> values, size_t above) {
  if (values.size() <= above) {
    return 0;
  }
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(above);
  std::ranges::nth_element(values, place, std::greater());
  return *place;
}

double median_of(const std::vector<double>& values) {
  return largest_but(values, values.size() / 2);
}

}  // namespace

Bounds::Bounds(const Case& test, size_t call, Draws draws)
    : single_(on_host(test, call)), reference_(host_, single_, 0, draws) {}

const Observation& Bounds::eager() {
  if (!eager_) {
    eager_ = audit().undefined ? Observation{Failure()}
                               : legible(host_.run_eager(single_).front(), reference_.trust());
  }
  return *eager_;
}

void Bounds::measure_reach(bool gradients) {
  using enum Slot::Part;
  const Observation& plain = eager();
  const auto widen = [&](Observation seen, double factor) {
    seen = legible(std::move(seen), reference_.trust());
    for (const Slot::Part part : gradients ? std::vector{gradient} : std::vector{output, input}) {
      const size_t count = part == output ? plain.outputs.size() : plain.inputs.size();
      for (Slot slot{part, 0}; slot.index < count; ++slot.index) {
        Reach& reach = reach_[{part, slot.index}];
        reach.resize(slot.in(plain).count());
        const bool is_comparable = !seen.failure && slot.in(seen).count() == reach.size();
        for (size_t i = 0; is_comparable && !trust_in(slot).exact && i < reach.size(); ++i) {
          reach[i] = std::max(reach[i],
                              factor * distance(slot.in(plain).number(i), slot.in(seen).number(i)));
        }
      }
    }
  };
  widen(reference_.in_float64(), 1 + allowed_error_ratio);
  for (size_t trial = 0; trial < trials_for(reference_, gradients); ++trial) {
    std::optional<Observation> noisy =
        reference_.under_noise(noise_of_trial(trial, gradients), trial);
    if (!noisy) {
      break;
    }
    widen(std::move(*noisy), reach_of_noise);
  }
}

Bound Bounds::of(const Slot& slot, const std::optional<Focus::Element>& wrong) {
  // The common bound follows the typical element, and grows only to keep the exceptions few.
  constexpr double spread = 4;
  constexpr double widest_share = 0.05;
  constexpr size_t few = 32;
  if (!raises() && trust_in(slot).exact) {
    return {};
  }
  const DType dtype = eager().failure ? DType::float32 : slot.in(eager()).dtype;
  Bound usual{tolerance(dtype, 1) - tolerance(dtype, 0), tolerance(dtype, 0)};
  if (eager().failure) {
    return usual;
  }
  if (!reach_.contains({slot.part, slot.index})) {
    measure_reach(slot.is_gradient());
  }
  Reach left = reach_.at({slot.part, slot.index});
  std::vector<double> sizes(left.size());
  std::vector<double> shares;
  for (size_t i = 0; i < left.size(); ++i) {
    const double size = std::abs(slot.in(eager()).number(i));
    sizes[i] = std::isfinite(size) ? size : 0;
    // Where there is no derivative, autograd's infinity or NaN is a convention.
    if (is_integral(dtype) ? left[i] > 0 : slot.is_gradient() && !std::isfinite(size)) {
      left[i] = HUGE_VAL;
    }
    if (sizes[i] > 0 && std::isfinite(left[i])) {
      shares.push_back(left[i] / sizes[i]);
    }
  }
  const bool has_wrong = wrong && wrong->position < left.size();
  const double room = has_wrong ? wrong->excess / 4 : HUGE_VAL;
  double relative = std::min({spread * median_of(shares), largest_but(shares, 0), widest_share});
  if (has_wrong && sizes[wrong->position] > 0) {
    relative = std::min(relative, room / sizes[wrong->position]);
  }
  for (size_t i = 0; i < left.size(); ++i) {
    left[i] = std::max(left[i] - (relative * sizes[i]), 0.0);
  }
  const double absolute =
      is_integral(dtype)
          ? 0
          : std::min({largest_but(left, few), widest_share * median_of(sizes), room});
  Bound bound{usual.relative + relative, usual.absolute + absolute};
  for (size_t i = 0; i < left.size(); ++i) {
    if (left[i] > absolute + (usual.absolute / spread) && (!has_wrong || wrong->position != i)) {
      bound.wider[i] = usual.absolute + (bound.relative * sizes[i]) + left[i];
    }
  }
  return bound;
}

}  // namespace skew

// Reductions, and the normalisations that are made of them.
#include <array>
#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "compiler/lowering/deep_faults.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

// A tensor and the dimensions along which it is reduced. Each statistic keeps those as size 1, so
// that it broadcasts against the tensor.
class Reducer {
 public:
  Reducer(const Site& site, const Order& dims)
      : site_(site), x_(site.self()), reduced_(x_.rank(), dims.empty()) {
    supported_if(!is_complex(x_.dtype), "a complex operand");
    for (const size_t dim : dims) {
      if (dim < x_.rank()) {
        reduced_[dim] = true;
      }
    }
  }

  // No `dim`, or an empty list, means all of them.
  explicit Reducer(const Site& site)
      : Reducer(site, site.has("dim") ? site.dims("dim", site.self().rank(), true) : Order()) {}

  Size count() const {
    Size count = 1;
    for (size_t dim = 0; dim < x_.rank(); ++dim) {
      count = reduced_[dim] ? count * x_.layout.size[dim] : count;
    }
    return count;
  }

  Scalar fold(const Element& element, Opcode combine, Scalar start, const Body& term) const {
    return element.reduce(combine, start, x_.layout.size, reduced_, term);
  }

  // Floats add up in float64, so that the order of the terms hardly matters.
  Scalar sum(const Element& element, DType dtype, const Body& term) const {
    const bool stays = dtype == DType::float32 && site_.emit.has_fault(Fault::narrow_accumulator);
    const DType wide = is_integral(dtype) ? DType::int64 : DType::float64;
    return fold(element, Opcode::add, element.size(0).to(stays ? dtype : wide), term).to(wide);
  }

  Scalar extreme(const Element& element, Opcode combine, DType dtype) const {
    supported_if(!site_.emit.settings().goes_without(parts::extrema), "extrema are switched off");
    const bool maximum = combine == Opcode::maximum;
    constexpr double endless = std::numeric_limits<double>::infinity();
    const IntegerRange range = integer_range(dtype);
    Formula& formula = element.size(0).formula();
    Scalar start =
        is_integral(dtype)
            ? Scalar::integer(formula, maximum ? range.lowest : range.highest)
            : Scalar::real(formula, arithmetic_type(dtype), maximum ? -endless : endless);
    if (maximum && site_.emit.has_fault(Fault::reduction_identity)) {
      start = start.like(0);
    }
    return fold(element, combine, start, [&](const Element& at) { return at.load(x_); });
  }

  View statistic(DType dtype, const Body& body) const {
    Sizes size = x_.layout.size;
    for (size_t dim = 0; dim < size.size(); ++dim) {
      size[dim] = reduced_[dim] ? 1 : size[dim];
    }
    return site_.emit.compute(dtype, contiguous_layout(site_.sizes, std::move(size)), body);
  }

  // The same, without the reduced dimensions unless `keepdim` asks for them.
  Symbolic result(DType dtype, const Body& body) const {
    const View kept = statistic(dtype, body);
    Sizes size;
    for (size_t dim = 0; dim < x_.rank(); ++dim) {
      if (!reduced_[dim] || site_.flag("keepdim")) {
        size.push_back(kept.layout.size[dim]);
      }
    }
    return {site_.emit.alias(kept, contiguous_layout(site_.sizes, std::move(size)))};
  }

  View mean() const {
    return statistic(DType::float64, [&](const Element& element) {
      return sum(element, x_.dtype, [&](const Element& at) { return at.load(x_); }) /
             element.size(count()).to(DType::float64);
    });
  }

  // An element's number among those that are reduced with it.
  Size ordinal(const Element& element) const {
    Size number = 0;
    for (size_t dim = 0; dim < x_.rank(); ++dim) {
      number = reduced_[dim] ? (number * x_.layout.size[dim]) + element.coordinates()[dim] : number;
    }
    return number;
  }

  // Of the distances from the mean.
  Scalar sum_of_squares(const Element& element, const View& mean) const {
    return sum(element, x_.dtype, [&](const Element& at) {
      const Scalar distance = at.load(x_).to(DType::float64) - at.load(mean);
      return distance * distance;
    });
  }

 private:
  const Site& site_;
  const View& x_;
  std::vector<bool> reduced_;
};

DType accumulated_dtype(const Site& site) {
  const DType own = site.self().dtype;
  return site.option<DType>("dtype").value_or(is_integral(own) ? DType::int64 : own);
}

Symbolics sum(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = accumulated_dtype(site);
  return {reducer.result(dtype, [&](const Element& element) {
    return reducer.sum(element, dtype,
                       [&](const Element& at) { return at.value(site.arguments[0], dtype); });
  })};
}

Symbolics mean(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = accumulated_dtype(site);
  supported_if(is_floating(dtype), "a mean of integers");
  // Unlike `sum`, it does not round its terms to half precision first.
  const DType term_type = arithmetic_type(dtype);
  return {reducer.result(dtype, [&](const Element& element) {
    return reducer.sum(element, dtype, [&](const Element& at) {
      return at.value(site.arguments[0], term_type);
    }) / element.size(reducer.count()).to(DType::float64);
  })};
}

Symbolics product_of(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = accumulated_dtype(site);
  supported_if(dtype != DType::boolean, "a product in bool");
  return {reducer.result(dtype, [&](const Element& element) {
    return reducer.fold(element, Opcode::multiply,
                        element.size(1).to(is_integral(dtype) ? DType::int64 : DType::float64),
                        [&](const Element& at) { return at.value(site.arguments[0], dtype); });
  })};
}

template <Opcode Combine>
Symbolics extreme(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = site.self().dtype;
  supported_if(!is_empty(site.sizes, site.self().layout.size), "an extreme of an empty tensor");
  return {reducer.result(
      dtype, [&](const Element& element) { return reducer.extreme(element, Combine, dtype); })};
}

// The first place at which the extreme stands. If that is NaN, any NaN matches.
template <Opcode Combine>
Symbolics place_of_extreme(const Site& site) {
  const Reducer reducer(site);
  const View& x = site.self();
  supported_if(x.dtype != DType::boolean && !is_empty(site.sizes, x.layout.size),
               "bools, or nothing");
  const View peak = reducer.statistic(
      x.dtype, [&](const Element& element) { return reducer.extreme(element, Combine, x.dtype); });
  return {reducer.result(DType::int64, [&](const Element& element) {
    const Scalar nowhere = element.size(reducer.count());
    return reducer.fold(element, Opcode::minimum, nowhere, [&](const Element& at) {
      const Scalar value = at.load(x);
      return select(equals(value, at.load(peak)) | (!equals(value, value)),
                    at.size(reducer.ordinal(at)), nowhere);
    });
  })};
}

template <Opcode Combine>
Symbolics logical(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = site.self().dtype == DType::uint8 ? DType::uint8 : DType::boolean;
  return {reducer.result(dtype, [&](const Element& element) {
    return reducer.fold(
        element, Combine, element.size(Combine == Opcode::bit_and ? 1 : 0),
        [&](const Element& at) { return at.value(site.arguments[0], DType::boolean); });
  })};
}

Symbolics variance(const Site& site) {
  const Reducer reducer(site);
  const DType dtype = site.self().dtype;
  supported_if(is_floating(dtype) && !is_empty(site.sizes, site.self().layout.size),
               "integers, or nothing");
  double correction = site.has("unbiased") && !site.flag("unbiased") ? 0 : 1;
  correction = site.has("correction") ? site.real("correction") : correction;
  supported_if(std::isfinite(correction), "a correction that is not finite");
  correction = strikes(Fault::deep_deviation, site) ? 0 : correction;
  const View mean = reducer.mean();
  Symbolics results{reducer.result(dtype, [&](const Element& element) {
    const Scalar freedom =
        maximum(element.size(reducer.count()).to(DType::float64) - correction, 0);
    const Scalar value = reducer.sum_of_squares(element, mean) / freedom;
    return site.op.name.starts_with("std") ? call(Opcode::square_root, value) : value;
  })};
  if (site.op.name.ends_with("_mean")) {
    results.push_back(
        reducer.result(dtype, [&](const Element& element) { return element.load(mean); }));
  }
  return results;
}

Symbolics softmax(const Site& site) {
  const View& x = site.self();
  supported_if(is_floating(x.dtype) && !site.has("dtype") && !site.flag("half_to_float") &&
                   !is_empty(site.sizes, x.layout.size),
               "integers, a conversion, or nothing");
  const Reducer reducer(site);
  const DType type = arithmetic_type(x.dtype);
  const View peak = reducer.statistic(type, [&](const Element& element) {
    return reducer.extreme(element, Opcode::maximum, x.dtype);
  });
  const Body shifted = [&](const Element& at) { return at.load(x) - at.load(peak); };
  const View total = reducer.statistic(type, [&](const Element& element) {
    return reducer.sum(element, type,
                       [&](const Element& at) { return call(Opcode::exp, shifted(at)); });
  });
  const bool logarithm = site.op.name.ends_with("log_softmax");
  return {{site.emit.compute(x.dtype, contiguous_layout(site.sizes, x.layout.size),
                             [&](const Element& at) {
                               return logarithm ? shifted(at) - call(Opcode::log, at.load(total))
                                                : call(Opcode::exp, shifted(at)) / at.load(total);
                             })}};
}

Symbolics layer_norm(const Site& site) {
  const View& x = site.self();
  const Sizes shape = site.size_list("normalized_shape");
  supported_if(is_floating(x.dtype) && !shape.empty() && shape.size() <= x.rank() &&
                   !is_empty(site.sizes, x.layout.size),
               "integers, a shape of the wrong rank, or nothing");
  const auto require_shape = [&](const Sizes& size) {
    for (size_t back = 1; back <= shape.size(); ++back) {
      site.sizes.require(equal(size[size.size() - back], shape[shape.size() - back]),
                         "a size differs from normalized_shape");
    }
  };
  require_shape(x.layout.size);
  for (const std::string_view name : {"weight", "bias"}) {
    if (site.has(name)) {
      supported_if(site.tensor(name).dtype == x.dtype && site.tensor(name).rank() == shape.size(),
                   "a weight or bias of another dtype or rank");
      require_shape(site.tensor(name).layout.size);
    }
  }
  Order dims = row_major(x.rank());
  dims.resize(shape.size());
  const Reducer reducer(site, dims);
  const double epsilon = site.real("eps");
  const View mean = reducer.mean();
  const View scale = reducer.statistic(DType::float64, [&](const Element& element) {
    const Scalar spread =
        reducer.sum_of_squares(element, mean) / element.size(reducer.count()).to(DType::float64);
    return 1 / call(Opcode::square_root, spread + epsilon);
  });
  return {{site.emit.compute(
      x.dtype, contiguous_layout(site.sizes, x.layout.size), [&](const Element& at) {
        Scalar y = ((at.load(x).to(DType::float64) - at.load(mean)) * at.load(scale))
                       .to(arithmetic_type(x.dtype));
        y = site.has("weight") ? y * at.load(site.tensor("weight")) : y;
        return site.has("bias") ? y + at.load(site.tensor("bias")) : y;
      })}};
}

constexpr auto reductions_table = std::to_array<Rule>({
    {"sum sum.dim_IntList", sum},
    {"mean mean.dim", mean},
    {"prod prod.dim_int", product_of},
    {"amax max", extreme<Opcode::maximum>},
    {"amin min", extreme<Opcode::minimum>},
    {"argmax", place_of_extreme<Opcode::maximum>},
    {"argmin", place_of_extreme<Opcode::minimum>},
    {"any any.dim", logical<Opcode::bit_or>},
    {"all all.dim", logical<Opcode::bit_and>},
    {"var var.dim var.correction std std.dim std.correction var_mean.correction", variance},
    {"softmax.int _softmax log_softmax.int _log_softmax", softmax},
    {"layer_norm", layer_norm},
});

}  // namespace

std::span<const Rule> reduction_rules() {
  return reductions_table;
}

}  // namespace skew::compiler

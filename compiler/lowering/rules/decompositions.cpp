// Operators that are written in terms of others.
#include <array>
#include <limits>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Symbolic number(double value) {
  return {Value(value)};
}

Symbolic integer(const Size& value) {
  return {value};
}

Symbolic list(const Sizes& values) {
  return {mapped(values, integer)};
}

// In half precision, each step would round where eager's one kernel does not.
const Symbolic& wide_operand(const Site& site) {
  supported_if(is_floating(site.self().dtype) && !is_half(site.self().dtype),
               "a dtype other than float32 and float64");
  return site.arguments[0];
}

Symbolic relu6(const Site& site) {
  return site.apply("hardtanh", {site.arguments[0], integer(0), integer(6)});
}

Symbolic is_infinite(const Site& site) {
  return site.apply("eq.Scalar", {site.apply("abs", {wide_operand(site)}), number(infinity)});
}

Symbolic is_finite(const Site& site) {
  const Symbolic& x = wide_operand(site);
  const Symbolic bounded = site.apply("ne.Scalar", {site.apply("abs", {x}), number(infinity)});
  return site.apply("mul.Tensor", {site.apply("eq.Tensor", {x, x}), bounded});
}

Symbolic outer(const Site& site) {
  supported_if(site.self().rank() == 1 && site.tensor("vec2").rank() == 1,
               "operands that are no vectors");
  const Symbolic column =
      site.apply("reshape", {site.arguments[0], list({site.self().layout.size[0], 1})});
  return site.apply("mul.Tensor", {column, site["vec2"]});
}

Symbolic dot(const Site& site) {
  const View& other = site.tensor("tensor");
  supported_if(site.self().rank() == 1 && other.rank() == 1 && other.dtype == site.self().dtype,
               "operands that are not two vectors of one dtype");
  site.sizes.require(equal(site.self().layout.size[0], other.layout.size[0]),
                     "the vectors differ in length");
  return site.apply("sum", {site.apply("mul.Tensor", {wide_operand(site), {other}})});
}

Symbolic trace(const Site& site) {
  supported_if(site.self().rank() == 2, "an operand that is no matrix");
  return site.apply("sum", {site.apply("diagonal", {wide_operand(site)})});
}

Symbolic count_nonzero(const Site& site) {
  supported_if(!site.size_list("dim").empty(), "no dimension");
  return site.apply("sum.dim_IntList",
                    {site.apply("ne.Scalar", {site.arguments[0], integer(0)}), site["dim"]});
}

Symbolic nansum(const Site& site) {
  supported_if(!site.has("dtype"), "a conversion");
  const Symbolic& x = wide_operand(site);
  const Symbolic known =
      site.apply("masked_fill.Scalar", {x, site.apply("isnan", {x}), integer(0)});
  return site.apply("sum.dim_IntList", {known, site["dim"], site["keepdim"]});
}

// Shifted by the maximum, unless that is infinite.
Symbolic logsumexp(const Site& site) {
  const Symbolic& x = wide_operand(site);
  supported_if(!site.size_list("dim").empty(), "no dimension");
  const Symbolic peak = site.apply("amax", {x, site["dim"], {Value(true)}});
  const Symbolic shift =
      site.apply("masked_fill.Scalar", {peak, site.apply("isinf", {peak}), integer(0)});
  const Symbolic terms = site.apply("exp", {site.apply("sub.Tensor", {x, shift})});
  const Symbolic total = site.apply("sum.dim_IntList", {terms, site["dim"], site["keepdim"]});
  const Symbolic shaped = site.apply("reshape", {shift, list(Site::as_tensor(total).layout.size)});
  return site.apply("add.Tensor", {site.apply("log", {total}), shaped});
}

// `mse_loss` and `l1_loss`. The reductions are numbered none, mean, sum.
Symbolic loss(const Site& site) {
  const int64_t reduction = site.integer("reduction");
  supported_if(
      (reduction == 1 || reduction == 2) && site.tensor("target").dtype == site.self().dtype,
      "no reduction, or a target of another dtype");
  const Symbolic error = site.apply("sub.Tensor", {wide_operand(site), site["target"]});
  return site.apply(reduction == 1 ? "mean" : "sum",
                    {site.apply(site.op.name == "mse_loss" ? "square" : "abs", {error})});
}

Symbolic glu(const Site& site) {
  const size_t dim = site.dim("dim", site.self().rank());
  const Size length = site.self().layout.size[dim];
  site.sizes.require(equal(modulo(length, 2), 0), "glu halves an odd size");
  const Size half = floor_divide(length, 2);
  const auto part = [&](const Size& start) {
    return Site::as_tensor(
        site.apply("narrow", {wide_operand(site), site["dim"], integer(start), integer(half)}));
  };
  const View gate = Site::as_tensor(site.apply("sigmoid", {{part(half)}}));
  return site.apply("mul.Tensor", {{part(0)}, {gate}});
}

Symbolic roll(const Site& site) {
  const Sizes shifts = site.size_list("shifts");
  const Sizes dims = site.size_list("dims");
  supported_if(!dims.empty() && dims.size() == shifts.size() && site.self().rank() > 0 &&
                   !is_empty(site.sizes, site.self().layout.size),
               "no dimension, another number of shifts, or nothing");
  const Order order = site.dims("dims", site.self().rank());
  Symbolic x = site.arguments[0];
  for (size_t i = 0; i < dims.size(); ++i) {
    const Size length = site.self().layout.size[order[i]];
    const Size start = modulo(-shifts[i], length);
    const Symbolic dim = integer(dims[i]);
    const Symbolics parts{site.apply("narrow", {x, dim, integer(start), integer(length - start)}),
                          site.apply("narrow", {x, dim, integer(0), integer(start)})};
    x = site.apply("cat", {{parts}, dim});
  }
  if (site.emit.settings().uses_gpu()) {  // There it has a kernel of its own.
    const View& joined = Site::as_tensor(x);
    return {
        site.emit.copy(joined, joined.dtype, contiguous_layout(site.sizes, joined.layout.size))};
  }
  return x;
}

template <int64_t Dim>
Symbolic flip_along(const Site& site) {
  supported_if(std::ssize(site.self().layout.size) > Dim, "too few dimensions");
  return site.apply("flip", {site.arguments[0], list({Dim})});
}

template <Symbolic (*Decomposition)(const Site&)>
constexpr Rule decomposed(std::string_view overloads) {
  const auto lower = [](const Site& site) -> Symbolics {
    supported_if(site.emit.settings().decompose, "an operator that would be decomposed");
    return {Decomposition(site)};
  };
  return {overloads, lower, Treatment::decomposed};
}

constexpr std::array decompositions_table{
    decomposed<relu6>("relu6"),
    decomposed<is_infinite>("isinf"),
    decomposed<is_finite>("isfinite"),
    decomposed<outer>("outer"),
    decomposed<dot>("dot"),
    decomposed<trace>("trace"),
    decomposed<count_nonzero>("count_nonzero.dim_IntList"),
    decomposed<nansum>("nansum"),
    decomposed<logsumexp>("logsumexp"),
    decomposed<loss>("mse_loss l1_loss"),
    decomposed<glu>("glu"),
    decomposed<roll>("roll"),
    decomposed<flip_along<0>>("flipud"),
    decomposed<flip_along<1>>("fliplr"),
};

}  // namespace

std::span<const Rule> decomposition_rules() {
  return decompositions_table;
}

}  // namespace skew::compiler

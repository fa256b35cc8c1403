// The step that trades an unusual ingredient for something ordinary, though that be no smaller.
#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/run/eager.h"
#include "graph/value/strides.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// Those of the views that people write which might give `wanted` of `base`.
std::vector<Node> ordinary_views(const Expr& name, const Tensor& base, const Tensor& wanted) {
  std::vector<Node> views;
  const auto add = [&](std::string_view op, Exprs arguments) {
    insert_at(arguments, 0, name);
    views.push_back(make_node(operator_named(op), std::move(arguments)));
  };
  add("view", {Expr::list(wanted.size())});
  add("expand", {Expr::list(wanted.size())});
  for (int64_t dim = 0; dim < std::ssize(base.size()); ++dim) {
    const int64_t stride = std::max<int64_t>(base.stride()[dim], 1);
    const int64_t start = (wanted.offset() - base.offset()) / stride;
    add("select.int", {dim, start});
    for (int64_t other = 0; other < dim; ++other) {
      add("transpose.int", {other, dim});
      add("diagonal", {0, other, dim});
    }
    if (dim < std::ssize(wanted.size())) {
      const int64_t step = std::max<int64_t>(wanted.stride()[dim] / stride, 1);
      add("slice.Tensor", {dim, start, start + (step * wanted.size()[dim]), step});
      add("unfold", {dim, wanted.size().back(), step});
    }
  }
  return views;
}

bool gives_the_same(const Node& view, Scope scope) {
  const Tensor wanted = scope.at(view.results[0]).as<Tensor>();
  try {
    run_node(view, scope);
  } catch (const ProgramError&) {
    return false;
  }
  const auto& given = scope.at(view.results[0]).as<Tensor>();
  return std::ranges::equal(given.size(), wanted.size()) && given.offset() == wanted.offset() &&
         same_significant_strides(given.size(), given.stride(), wanted.stride());
}

void replace_strided_views(Case& test) {
  const CallAudit audit = audit_call(test, test.calls.back());
  const Scope& scope = audit.audit.scope();
  for (Node& node : test.graph.nodes) {
    if (node.op->name != "as_strided" || node.results.empty() || !scope.contains(node.results[0]) ||
        !scope.contains(node.arguments[0].name())) {
      continue;
    }
    for (Node& view :
         ordinary_views(node.arguments[0], scope.at(node.arguments[0].name()).as<Tensor>(),
                        scope.at(node.results[0]).as<Tensor>())) {
      view.results = node.results;
      if (gives_the_same(view, scope)) {
        node = std::move(view);
        break;
      }
    }
  }
}

void for_each_literal(Case& test, const std::function<void(Value&)>& visit) {
  for (Node& node : test.graph.nodes) {
    for (Expr& argument : node.arguments) {
      walk(argument, [&](Expr& part) { visit(part.value); });
    }
  }
}

void make_finite(Case& test, double instead) {
  const auto mend = [&](Value& value) {
    if (value.is<double>() && !std::isfinite(value.as<double>())) {
      value = std::copysign(instead, value.as<double>());
    }
  };
  for_each_literal(test, mend);
  for_each_spec(test, [&](TensorSpec& spec) {
    std::ranges::for_each(spec.data.values, mend);
    spec.data.fill = spec.data.fill == Fill::special ? Fill::normal : spec.data.fill;
  });
}

// Few functions leave the finite numbers between 0 and 1.
void make_tame(Case& test) {
  make_finite(test, 1);
  for_each_spec(test, [](TensorSpec& spec) {
    if (spec.alias.empty() && !is_integral(spec.dtype)) {
      spec.data = {.fill = Fill::uniform, .range = {0.25, 0.75}};
    }
  });
}

void make_common(Case& test, DType instead) {
  for_each_literal(test, [&](Value& value) {
    value = value.is<DType>() && is_rare(value.as<DType>()) ? Value(instead) : value;
  });
  for_each_spec(test, [&](TensorSpec& spec) {
    if (is_rare(spec.dtype)) {
      convert(spec, instead);
    }
  });
}

}  // namespace

void drop_ingredients(Search& search) {
  search.attempt_without(Ingredient::as_strided, replace_strided_views);
  search.attempt_without(Ingredient::non_finite, [](Case& test) { make_finite(test, 100); });
  search.attempt_without(Ingredient::non_finite, make_tame);
  search.attempt_without(Ingredient::empty, [](Case& test) { lengthen_empty_sizes(test, 2); });
  for (const DType dtype : {DType::float32, DType::int32, DType::float16}) {
    search.attempt_without(Ingredient::rare_dtype, [&](Case& test) { make_common(test, dtype); });
  }
}

}  // namespace skew

#include "oracle/ingredients.h"

#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

bool is_plain_number(const Value& value) {
  return !value.is_number() || std::isfinite(std::abs(value.to_complex()));
}

class Survey {
 public:
  void look_at(const Node& node) {
    note(node.op->name.starts_with("as_strided"), Ingredient::as_strided);
    note(node.op->traits.data_dependent && node.op->name != "index" &&
             node.op->overload != "self_int",
         Ingredient::unbacked);
    for (const Expr& argument : node.arguments) {
      walk(argument, [&](const Expr& part) {
        note(!is_plain_number(part.value), Ingredient::non_finite);
        note(part.value.is<DType>() && is_rare(part.value.as<DType>()), Ingredient::rare_dtype);
      });
    }
  }

  void look_at(const Value& value, bool has_defined_values) {
    const auto* tensor = value.get<Tensor>();
    note(tensor != nullptr && tensor->numel() == 0, Ingredient::empty);
    note(has_defined_values && !(tensor != nullptr ? is_finite(*tensor) : is_plain_number(value)),
         Ingredient::non_finite);
  }

  void note(bool is_there, Ingredient ingredient) {
    if (is_there) {
      found.insert(ingredient);
    }
  }

  Ingredients found;
};

bool indexes_by_mask(const Node& node, const Scope& scope) {
  return node.op->name == "index" &&
         std::ranges::any_of(node.arguments[1].operands, [&](const Expr& index) {
           const auto found = index.is_name() ? scope.find(index.name()) : scope.end();
           const auto* tensor = found == scope.end() ? nullptr : found->second.get<Tensor>();
           return tensor != nullptr && tensor->dtype() == DType::boolean;
         });
}

}  // namespace

bool is_rare(DType dtype) {
  return is_complex(dtype) || dtype == DType::int8 || dtype == DType::uint8 ||
         dtype == DType::int16;
}

// A complex result of an FFT is nothing unusual, so only the dtypes that the case names count.
Ingredients ingredients_of(const Case& test, const Call& call, const Audit& audit) {
  Survey survey;
  survey.note(!test.options.empty(), Ingredient::option);
  for (const Input& input : test.inputs) {
    survey.note(is_rare(call.spec_of(input).dtype), Ingredient::rare_dtype);
    survey.note(!call.spec_of(input).alias.empty(), Ingredient::aliased_inputs);
    survey.note(contains(input.dims, Dynamism::unbacked), Ingredient::unbacked);
  }
  for (const Node& node : test.graph.nodes) {
    survey.look_at(node);
    survey.note(indexes_by_mask(node, audit.scope()), Ingredient::unbacked);
  }
  for (const auto& [name, value] : audit.scope()) {
    survey.look_at(value, audit.quality_of(name) != Quality::unspecified);
  }
  if (std::ranges::any_of(test.graph.nodes, [](const Node& node) { return node.op->mutates(); })) {
    for (const auto& [name, value] : make_inputs(test, call)) {
      survey.look_at(value, true);
    }
  }
  return std::move(survey.found);
}

std::vector<std::string> ingredients_of(const Case& test) {
  std::vector<std::string> names;
  for (const Call& call : test.calls) {
    for (const Ingredient found : ingredients_of(test, call, audit_call(test, call).audit)) {
      names.emplace_back(ingredient_names[found]);
    }
  }
  sort_unique(names);
  return names;
}

}  // namespace skew

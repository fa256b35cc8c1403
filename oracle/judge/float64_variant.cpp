// The precise one of variants.h.
#include <algorithm>

#include "graph/case/edit.h"
#include "graph/run/inputs.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

DType widened(DType dtype) {
  if (is_integral(dtype)) {
    return dtype;
  }
  return is_complex(dtype) ? DType::complex128 : DType::float64;
}

const Tensor* tensor_named(const CallAudit& audit, const std::string& name) {
  const auto found = audit.audit.scope().find(name);
  return found == audit.audit.scope().end() ? nullptr : found->second.get<Tensor>();
}

// As `exp` of an integer does. Its result is float32 however wide the inputs are.
bool makes_floats_of_integers(const Node& node, const CallAudit& audit) {
  const auto holds_floats = [&](const std::string& name) {
    const Tensor* tensor = tensor_named(audit, name);
    return tensor != nullptr && !is_integral(tensor->dtype());
  };
  return node.results.size() == 1 && holds_floats(node.results[0]) &&
         !is_complex(tensor_named(audit, node.results[0])->dtype()) &&
         std::ranges::none_of(operand_names(node), holds_floats);
}

void widen(Node& node, const CallAudit& audit) {
  const Tensor* result = node.results.empty() ? nullptr : tensor_named(audit, node.results[0]);
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    Expr& argument = node.arguments[i];
    if (argument.value.is<DType>()) {
      argument = widened(argument.value.as<DType>());
    } else if (node.op->parameters[i].type.base == BaseType::dtype && result != nullptr &&
               !is_integral(result->dtype())) {
      argument = widened(result->dtype());  // Left to itself, a constructor makes float32.
    }
  }
  // A conversion that copied must still copy, now that its two dtypes may be one.
  if (node.op->name == "to" && result != nullptr && node.arguments[0].is_name()) {
    const Tensor* source = tensor_named(audit, node.arguments[0].name());
    const std::optional<size_t> copy = node.op->position_of("copy");
    if (copy && source != nullptr && source->storage_id() != result->storage_id()) {
      node.arguments[*copy] = true;
    }
  }
}

}  // namespace

Case float64_variant(const Case& single, const CallAudit& audit) {
  Case variant = single;
  Call& call = variant.calls[0];
  const Scope inputs = make_inputs(single, call);
  for (Input& input : variant.inputs) {
    input.spec = call.spec_of(input);
    if (input.spec.alias.empty() && input.spec.dtype != widened(input.spec.dtype)) {
      input.spec.data = data_of(inputs.at(input.name).as<Tensor>().storage(), input.spec.dtype);
    }
    input.spec.dtype = widened(input.spec.dtype);
  }
  call.inputs.clear();
  NameSet taken = defined_names(single);
  variant.graph.nodes.clear();
  for (Node node : single.graph.nodes) {
    widen(node, audit);
    variant.graph.nodes.push_back(node);
    if (makes_floats_of_integers(node, audit)) {
      const std::string narrow = variant.graph.nodes.back().results[0] =
          fresh_name("narrow", taken);
      variant.graph.nodes.push_back(
          make_node(operator_named("to.dtype"), {Expr::named(narrow), DType::float64}));
      variant.graph.nodes.back().results = node.results;
    }
  }
  try {
    place_inputs(variant, call);
  } catch (const BadInput&) {
    return single;  // Aliases of different widths, or too large: eager is its own reference.
  }
  return variant;
}

}  // namespace skew

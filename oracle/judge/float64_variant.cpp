// The precise one of variants.h.
#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "graph/case/edit.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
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
  node.modes.autocast = DType::float32;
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

// A wider bit-cast reads other numbers, and a strided target takes other draws than its copy does.
// A reference that is far from eager for such a reason would excuse anything.
bool cannot_be_widened(const Node& node, const CallAudit& audit) {
  if (node.op->traits.hazard == Hazard::reinterprets && node.op->overload == "dtype") {
    const Tensor* source = tensor_named(audit, node.arguments[0].name());
    const DType goal = node.arguments[1].value.as<DType>();
    return source != nullptr && real_dtype(source->dtype()) != real_dtype(goal) &&
           !(is_integral(source->dtype()) && is_integral(goal));
  }
  return may_draw(node) && std::ranges::any_of(written_names(node), [&](const std::string& name) {
           const Tensor* target = tensor_named(audit, name);
           return target != nullptr &&
                  !same_significant_strides(target->size(), target->stride(),
                                            contiguous_strides(target->size()));
         });
}

// Other dtypes draw other numbers, so the node runs in its own, between conversions.
void add_drawing(Node node, const CallAudit& audit, NameSet& taken, std::vector<Node>& nodes) {
  const auto step = [](std::string_view op, Exprs arguments, const std::string& result) {
    Node made = make_node(operator_named(op), std::move(arguments));
    made.results = {result};
    return made;
  };
  const auto is_widened = [&](const std::string& name) {
    const Tensor* tensor = tensor_named(audit, name);
    return tensor != nullptr && widened(tensor->dtype()) != tensor->dtype();
  };
  std::vector<Node> afterwards;
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Expr wide = node.arguments[i];
    if (!wide.is_name() || !is_widened(wide.name())) {
      continue;
    }
    node.arguments[i] = Expr::named(fresh_name("narrow", taken));
    nodes.push_back(step("to.dtype", {wide, tensor_named(audit, wide.name())->dtype()},
                         node.arguments[i].name()));
    if (writes_to(*node.op, i)) {
      // What an operator in place returns is its target.
      const bool returned = node.op->parameters[i].written && node.results.size() == 1;
      afterwards.push_back(step("copy_", {wide, node.arguments[i]},
                                returned ? node.results[0] : fresh_name("wide", taken)));
      node.results.resize(returned ? 0 : node.results.size());
    }
  }
  for (std::string& name : node.results) {
    if (is_widened(name)) {
      const std::string wide = std::exchange(name, fresh_name("narrow", taken));
      afterwards.push_back(
          step("to.dtype", {Expr::named(name), widened(tensor_named(audit, wide)->dtype())}, wide));
    }
  }
  nodes.push_back(std::move(node));
  append(nodes, afterwards);
}

}  // namespace

Case float64_variant(const Case& single, const CallAudit& audit) {
  if (std::ranges::any_of(single.graph.nodes,
                          [&](const Node& node) { return cannot_be_widened(node, audit); })) {
    return single;
  }
  Case variant = single;
  Call& call = variant.calls[0];
  const Scope inputs = make_inputs(single, call);
  for (Input& input : variant.inputs) {
    input.spec = call.spec_of(input);
    if (!input.spec.alias.empty() && real_dtype(inputs.at(input.spec.alias).as<Tensor>().dtype()) !=
                                         real_dtype(input.spec.dtype)) {
      return single;  // As a bit-cast.
    }
    if (input.spec.alias.empty() && input.spec.dtype != widened(input.spec.dtype)) {
      input.spec.data = data_of(inputs.at(input.name).as<Tensor>().storage(), input.spec.dtype);
    }
    input.spec.dtype = widened(input.spec.dtype);
  }
  call.inputs.clear();
  NameSet taken = defined_names(single);
  variant.graph.nodes.clear();
  for (Node node : single.graph.nodes) {
    if (may_draw(node)) {
      add_drawing(std::move(node), audit, taken, variant.graph.nodes);
      continue;
    }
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
    return single;  // Too large: eager is its own reference.
  }
  return variant;
}

}  // namespace skew

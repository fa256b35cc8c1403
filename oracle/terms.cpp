#include "oracle/terms.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

using Need = std::optional<std::string>;

Need need_of_elements(const Domain& domain, const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const bool is_whole = is_integral(dtype);
  if (is_whole ? 8 * element_bytes(dtype) <= domain.integer_bits : domain.nan) {
    return std::nullopt;
  }
  const double end = std::ldexp(1.0, domain.integer_bits - 1);
  const std::byte* storage = tensor.storage().data();
  bool fits = true;
  for_each_position(tensor, [&](int64_t position) {
    const std::complex<double> number =
        read_number(dtype, storage + (position * element_bytes(dtype)));
    fits = fits && (is_whole ? number.real() >= -end && number.real() < end
                             : !std::isnan(number.real()) && !std::isnan(number.imag()));
  });
  if (fits) {
    return std::nullopt;
  }
  return is_whole ? formatted("integers of more than {} bits", domain.integer_bits) : "NaN";
}

Need need_of_value(const Domain& domain, const std::string& name, const Audit& audit) {
  const auto found = audit.scope().find(name);
  const auto* tensor = found == audit.scope().end() ? nullptr : found->second.get<Tensor>();
  if (tensor == nullptr) {
    return std::nullopt;
  }
  if (!domain.dtypes.empty() && !contains(domain.dtypes, tensor->dtype())) {
    return std::string(dtype_names[tensor->dtype()]);
  }
  if (tensor->rank() > domain.most_rank || (tensor->rank() == 0 && !domain.zero_dim)) {
    return "tensors of " + counted(tensor->rank(), "dimension");
  }
  if (tensor->numel() == 0 && !domain.empty) {
    return "empty tensors";
  }
  return audit.quality_of(name) == Quality::unspecified ? std::nullopt
                                                        : need_of_elements(domain, *tensor);
}

bool observes_layout(const Node& node) {
  bool asks = node.op->traits.hazard == Hazard::reads_storage;
  for (const Expr& argument : node.arguments) {
    walk(argument, [&](const Expr& part) {
      asks = asks || part.form == Form::stride || part.form == Form::storage_offset;
    });
  }
  return asks;
}

bool depends_on_data(const Node& node, const Audit& audit) {
  const auto is_mask = [&](const std::string& name) {
    const auto found = audit.scope().find(name);
    return found != audit.scope().end() && found->second.is<Tensor>() &&
           found->second.as<Tensor>().dtype() == DType::boolean;
  };
  return node.op->traits.data_dependent &&
         (node.op->name != "index" || std::ranges::any_of(operand_names(node), is_mask));
}

Need need_of_call(const Contract& contract, const Case& test, const Call& call) {
  const CallAudit seen = audit_call(test, call);
  const Graph& graph = seen.unrolled ? seen.unrolled->graph : test.graph;
  for (const Node& node : std::span(graph.nodes).first(seen.nodes.size())) {
    if (Need need = need_beyond(contract, node, seen.audit)) {
      return need;
    }
  }
  const Scope& scope = seen.audit.scope();
  for (const std::string& name : graph.outputs) {
    if (!contract.domain.number_outputs && scope.contains(name) && !scope.at(name).is<Tensor>()) {
      return "Python numbers as outputs";
    }
  }
  for (const Input& input : test.inputs) {
    if (Need need = need_of_value(contract.domain, input.name, seen.audit)) {
      return need;
    }
  }
  return std::nullopt;
}

// A tensor that only passes through may still come back at the target's precision.
void undo_rounding(DType precision, const Snapshot& eager, Snapshot& compiled) {
  if (!is_floating(eager.dtype) || eager.dtype != compiled.dtype ||
      eager.bytes.size() != compiled.bytes.size()) {
    return;
  }
  const auto width = static_cast<size_t>(element_bytes(eager.dtype));
  std::array<std::byte, sizeof(double)> coarse{};
  for (size_t i = 0; i < eager.count(); ++i) {
    write_floating(precision, coarse.data(), eager.number(i).real());
    if (read_floating(precision, coarse.data()) == compiled.number(i).real()) {
      std::copy_n(eager.element(i), width, &compiled.bytes[i * width]);
    }
  }
}

}  // namespace

Need need_beyond(const Contract& contract, const Node& node, const Audit& audit) {
  if (!contract.promises.strides && observes_layout(node)) {
    return "programs that look at strides";
  }
  const auto is_inputs = [&](const std::string& name) { return audit.lies_in_an_input(name); };
  if (!contract.promises.mutation && std::ranges::any_of(written_names(node), is_inputs)) {
    return "writes to inputs";
  }
  if (!contract.domain.data_dependent && depends_on_data(node, audit)) {
    return "sizes and numbers that depend on data";
  }
  std::vector<std::string> names = operand_names(node);
  append(names, node.results);
  for (const std::string& name : names) {
    if (Need need = need_of_value(contract.domain, name, audit)) {
      return need;
    }
  }
  return std::nullopt;
}

Need need_beyond(const Contract& contract, const Case& test) {
  if (!contract.is_narrow()) {
    return std::nullopt;
  }
  if (!contract.promises.mutation && test.graph.outputs.empty()) {
    return "programs without outputs";
  }
  for (const Call& call : test.calls) {
    if (call.backward && !contract.promises.gradients) {
      return "gradients";
    }
    if (Need need = need_of_call(contract, test, call)) {
      return need;
    }
  }
  return std::nullopt;
}

Observation as_promised(const Contract& contract, const Observation& eager, Observation compiled) {
  const Promises& promises = contract.promises;
  if (eager.failure && eager.failure->type == Failure::Class::raised && !promises.errors &&
      !contract.is_assumed &&
      (!compiled.failure || compiled.failure->type != Failure::Class::raised)) {
    return {.failure = Failure{.type = Failure::Class::refused,
                               .message = "the contract leaves out calls that raise"}};
  }
  if (eager.outputs.size() != compiled.outputs.size() ||
      eager.inputs.size() != compiled.inputs.size()) {
    return compiled;
  }
  for (size_t i = 0; i < eager.inputs.size() && !promises.aliasing; ++i) {
    compiled.inputs[i].storage = eager.inputs[i].storage;
  }
  for (size_t i = 0; i < eager.outputs.size(); ++i) {
    const Snapshot& expected = eager.outputs[i];
    Snapshot& actual = compiled.outputs[i];
    // Where memory is shared, the layout says which elements are.
    if (!promises.strides && actual.size == expected.size &&
        (!promises.aliasing || std::ranges::none_of(compiled.inputs, [&](const Snapshot& input) {
          return input.storage == actual.storage && expected.storage != actual.storage;
        }))) {
      actual.stride = expected.stride;
      actual.offset = expected.offset;
    }
    actual.storage = promises.aliasing ? actual.storage : expected.storage;
    if (!promises.gradients && (!contract.is_assumed || eager.gradients.empty())) {
      actual.requires_grad = expected.requires_grad;
    }
    if (contract.precision) {
      undo_rounding(*contract.precision, expected, actual);
    }
  }
  return compiled;
}

}  // namespace skew

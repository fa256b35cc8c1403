#include "graph/case/devices.h"

#include <algorithm>

namespace skew {

std::optional<size_t> device_parameter_of(const Operator& op) {
  const bool takes_tensor = std::ranges::any_of(op.parameters, [](const Parameter& parameter) {
    return parameter.type.base == BaseType::tensor;
  });
  return takes_tensor ? std::nullopt : op.position_of("device");
}

Case with_explicit_devices(Case test) {
  for (Node& node : test.graph.nodes) {
    const std::optional<size_t> device = device_parameter_of(*node.op);
    if (is_on_gpu(test) && device && node.arguments[*device].is_none()) {
      node.arguments[*device] = Value(test.device);
    }
  }
  return test;
}

}  // namespace skew

#include "compiler/ir/formula.h"

#include <algorithm>

namespace skew::compiler {

OperationId Formula::add(Operation operation) {
  // An equal operation can only stand after the last operand.
  const auto start = operations.begin() + (std::ranges::max(operation.operands) + 1);
  const auto position = std::find(start, operations.end(), operation) - operations.begin();
  if (position == std::ssize(operations)) {
    operations.push_back(std::move(operation));
  }
  return static_cast<OperationId>(position);
}

OperationId Formula::add_moved(Operation operation, const std::vector<OperationId>& moved) {
  for (OperationId& operand : operation.operands) {
    operand = operand < 0 ? operand : moved[operand];
  }
  return add(std::move(operation));
}

bool Formula::has(Opcode opcode) const {
  return std::ranges::find(operations, opcode, &Operation::opcode) != operations.end();
}

}  // namespace skew::compiler

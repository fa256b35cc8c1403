// How one element of a buffer is computed from its coordinates.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compiler/ir/opcode.h"
#include "compiler/sizes/size.h"

namespace skew::compiler {

using BufferId = int32_t;
using OperationId = int32_t;

// A loop variable. Its extent is at least 1 in every call that the code serves.
struct Axis {
  Symbol symbol = -1;
  Size extent;
  int64_t tile = 0;  // If not 0, it is walked in blocks of this length.

  bool operator==(const Axis&) const = default;
};

struct Operation {
  Opcode opcode = Opcode::constant;
  DType type = DType::int64;  // Of the result; for `load` and `cast`, any real dtype.
  std::array<OperationId, 3> operands{-1, -1, -1};
  // `constant`: its bits. `load`: the buffer. `reduce`: the Opcode that combines.
  int64_t immediate = 0;
  // `size`: its value. `load`: the position, to which the operand is added if there is one.
  Size size;
  // `reduce` folds its first operand over these, starting from its second.
  std::vector<Axis> axes;

  bool operator==(const Operation&) const = default;
};

inline bool loads(const Operation& operation, BufferId buffer) {
  return operation.opcode == Opcode::load && operation.immediate == buffer;
}

// Operands come before their users, and no operation stands twice.
struct Formula {
  std::vector<Operation> operations;
  OperationId result = -1;

  OperationId add(Operation operation);
  bool has(Opcode opcode) const;
  // Adds an operation of another formula, whose earlier operations stand at `moved` in this one.
  OperationId add_moved(Operation operation, const std::vector<OperationId>& moved);
};

}  // namespace skew::compiler

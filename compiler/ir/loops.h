// The loop IR, which every back end runs: nested loops over scalar instructions, with all index
// arithmetic spelt out.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/opcode.h"

namespace skew::compiler {

using Register = int32_t;

// Only an accumulator's register is written twice.
struct Instruction {
  Opcode opcode = Opcode::constant;
  DType type = DType::int64;  // Of the result; for `load`, `store` and `cast`, any real dtype.
  Register result = -1;
  std::array<Register, 3> operands{-1, -1, -1};
  int64_t immediate = 0;
};

struct Loop;
using Statement = std::variant<Instruction, Loop>;

// Runs its body for index = 0 to extent - 1. With a truth value as its extent, it is a branch.
struct Loop {
  Register index = -1;
  Register extent = -1;
  std::vector<Statement> body;
  int64_t unroll = 1;  // How many steps a GPU thread should have under way at once.
};

// A constant that a back end declares by name.
struct BlockSize {
  std::string name;
  int64_t value = 0;
};

struct Kernel {
  std::vector<DType> registers;  // The arithmetic type of each.
  std::vector<Statement> body;
  std::vector<BlockSize> block_sizes;
};

}  // namespace skew::compiler

// A kernel while it is written. Each instruction goes to the outermost loop that can hold it, and
// none stands twice.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "compiler/ir/loops.h"
#include "compiler/sizes/size.h"

namespace skew::compiler {

// A loop's body. It joins its parent only when it is closed, so whatever is hoisted out of it in
// the meantime comes first.
struct Block {
  Block* parent = nullptr;
  size_t depth = 0;
  Loop loop;
};

class LoopNest {
 public:
  Block* root() { return &blocks_.front(); }
  Block* open(Block* parent, Register extent);
  // Closes the block and those around it, up to `outer`.
  static void close(Block* block, const Block* outer);
  static Block* deeper(Block* left, Block* right) {
    return left->depth >= right->depth ? left : right;
  }

  Register new_register(DType type, Block* home);
  Block* home_of(Register value) const { return homes_[value]; }
  // A copy of an integer, on which nothing is computed outside the block.
  Register pinned(Register value, Block* block);

  // A formula's loops all run at least once, so even a load or a check may be hoisted.
  Register emit(Opcode opcode, DType type, std::array<Register, 3> operands, int64_t immediate = 0);
  Register integer(int64_t number) {
    return emit(Opcode::constant, DType::int64, {-1, -1, -1}, number);
  }
  Register integers(Opcode opcode, Register left, Register right) {
    return emit(opcode, DType::int64, {left, right, -1});
  }
  // Declares a named constant.
  Register block_size(std::string name, int64_t value);

  void bind(Symbol axis, Register value) { axes_[axis] = value; }
  Register axis(Symbol symbol) const { return axes_.at(symbol); }
  Register index(const Size& size);

  Kernel finish();

 private:
  Register combined(Opcode opcode, std::vector<Register> parts);
  Register atom(const Atom& factor);

  Kernel kernel_;
  std::deque<Block> blocks_ = std::deque<Block>(1);
  std::vector<Block*> homes_;  // By register.
  std::map<Symbol, Register> axes_;
  std::map<std::tuple<Opcode, DType, std::array<Register, 3>, int64_t>, Register> emitted_;
};

}  // namespace skew::compiler

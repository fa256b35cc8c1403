#include "compiler/passes/loop_nest.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew::compiler {

Block* LoopNest::open(Block* parent, Register extent) {
  Block* block = &blocks_.emplace_back(Block{parent, parent->depth + 1, {.extent = extent}});
  block->loop.index = new_register(DType::int64, block);
  return block;
}

void LoopNest::close(Block* block, const Block* outer) {
  for (; block != outer; block = block->parent) {
    block->parent->loop.body.emplace_back(std::move(block->loop));
  }
}

Register LoopNest::new_register(DType type, Block* home) {
  kernel_.registers.push_back(arithmetic_type(type));
  homes_.push_back(home);
  return static_cast<Register>(homes_.size() - 1);
}

Register LoopNest::pinned(Register value, Block* block) {
  const Register copy = new_register(DType::int64, block);
  block->loop.body.emplace_back(Instruction{Opcode::assign, DType::int64, copy, {value, -1, -1}});
  return copy;
}

Register LoopNest::emit(Opcode opcode, DType type, std::array<Register, 3> operands,
                        int64_t immediate) {
  const auto [known, is_new] = emitted_.try_emplace({opcode, type, operands, immediate});
  if (is_new) {
    Block* home = root();
    for (const Register operand : operands) {
      home = operand < 0 ? home : deeper(home, homes_[operand]);
    }
    known->second = new_register(type, home);
    home->loop.body.emplace_back(Instruction{opcode, type, known->second, operands, immediate});
  }
  return known->second;
}

Register LoopNest::block_size(std::string name, int64_t value) {
  kernel_.block_sizes.push_back({std::move(name), value});
  return emit(Opcode::block_size, DType::int64, {-1, -1, -1}, std::ssize(kernel_.block_sizes) - 1);
}

// Outermost parts first, so that each partial result is hoisted as far as it can be.
Register LoopNest::combined(Opcode opcode, std::vector<Register> parts) {
  std::ranges::stable_sort(parts, {}, [&](Register part) { return homes_[part]->depth; });
  Register result = parts[0];
  for (const Register part : std::span(parts).subspan(1)) {
    result = integers(opcode, result, part);
  }
  return result;
}

Register LoopNest::atom(const Atom& factor) {
  if (factor.quotient) {
    return emit(Opcode::floor_divide, DType::int64,
                {index((*factor.quotient)[0]), index((*factor.quotient)[1]), -1});
  }
  const auto bound = axes_.find(factor.symbol);
  return bound != axes_.end() ? bound->second
                              : emit(Opcode::size, DType::int64, {-1, -1, -1}, factor.symbol);
}

Register LoopNest::index(const Size& size) {
  std::vector<Register> terms;
  if (size.constant() != 0 || size.is_constant()) {
    terms.push_back(integer(size.constant()));
  }
  for (const Term& term : size.terms()) {
    std::vector<Register> factors =
        mapped(term.factors, [&](const Atom& factor) { return atom(factor); });
    if (term.coefficient != 1) {
      factors.push_back(integer(term.coefficient));
    }
    terms.push_back(combined(Opcode::multiply, std::move(factors)));
  }
  return combined(Opcode::add, std::move(terms));
}

Kernel LoopNest::finish() {
  kernel_.body = std::move(root()->loop.body);
  return std::move(kernel_);
}

}  // namespace skew::compiler

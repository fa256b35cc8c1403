#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

#include "compiler/passes/passes.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

// A loop's body while it is written. It joins its parent only when it is closed, so whatever is
// hoisted out of it in the meantime comes first.
struct Block {
  Block* parent = nullptr;
  size_t depth = 0;
  Loop loop;
};

class LoopBuilder {
 public:
  explicit LoopBuilder(const Compute& compute)
      : compute_(compute), values_(compute.formula.operations.size(), -1) {}

  Kernel build() {
    Block* inner = open(root(), compute_.axes);
    const std::array operands{index(compute_.position), value(compute_.formula.result), -1};
    inner->loop.body.emplace_back(
        Instruction{Opcode::store, compute_.dtype, -1, operands, compute_.buffer});
    close(inner, root());
    kernel_.body = std::move(root()->loop.body);
    return std::move(kernel_);
  }

 private:
  Block* root() { return &blocks_.front(); }

  static Block* deeper(Block* left, Block* right) {
    return left->depth >= right->depth ? left : right;
  }

  Register new_register(DType type, Block* home) {
    kernel_.registers.push_back(arithmetic_type(type));
    homes_.push_back(home);
    return static_cast<Register>(homes_.size() - 1);
  }

  Block* open(Block* block, const std::vector<Axis>& axes) {
    for (const Axis& axis : axes) {
      const Register extent = index(axis.extent);
      block = &blocks_.emplace_back(Block{block, block->depth + 1, {.extent = extent}});
      block->loop.index = axes_[axis.symbol] = new_register(DType::int64, block);
    }
    return block;
  }

  static void close(Block* block, const Block* outer) {
    for (; block != outer; block = block->parent) {
      block->parent->loop.body.emplace_back(std::move(block->loop));
    }
  }

  // Every loop runs at least once, so even a load or a check may be hoisted.
  Register emit(Opcode opcode, DType type, std::array<Register, 3> operands,
                int64_t immediate = 0) {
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

  Register integer(int64_t number) {
    return emit(Opcode::constant, DType::int64, {-1, -1, -1}, number);
  }

  // Outermost parts first, so that each partial result is hoisted as far as it can be.
  Register combined(Opcode opcode, std::vector<Register> parts) {
    std::ranges::stable_sort(parts, {}, [&](Register part) { return homes_[part]->depth; });
    Register result = parts[0];
    for (const Register part : std::span(parts).subspan(1)) {
      result = emit(opcode, DType::int64, {result, part, -1});
    }
    return result;
  }

  Register atom(const Atom& factor) {
    if (factor.quotient) {
      return emit(Opcode::floor_divide, DType::int64,
                  {index((*factor.quotient)[0]), index((*factor.quotient)[1]), -1});
    }
    const auto axis = axes_.find(factor.symbol);
    return axis != axes_.end() ? axis->second
                               : emit(Opcode::size, DType::int64, {-1, -1, -1}, factor.symbol);
  }

  Register index(const Size& size) {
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

  // The innermost of the kernel's own loops that an operation depends on.
  Block* outer_home(OperationId last) {
    const std::vector<Operation>& operations = compute_.formula.operations;
    std::vector<bool> needed(last + 1);
    needed[last] = true;
    Block* home = root();
    for (OperationId id = last; id >= 0; --id) {
      for (const OperationId operand : operations[id].operands) {
        if (needed[id] && operand >= 0) {
          needed[operand] = true;
        }
      }
      for (const Axis& axis : compute_.axes) {
        if (needed[id] && mentions(operations[id].size, axis.symbol)) {
          home = deeper(home, homes_[axes_.at(axis.symbol)]);
        }
      }
    }
    return home;
  }

  Register reduction(OperationId id) {
    const Operation& operation = compute_.formula.operations[id];
    Block* home = outer_home(id);
    const Register start = value(operation.operands[1]);
    const Register total = new_register(operation.type, home);
    home->loop.body.emplace_back(
        Instruction{Opcode::assign, operation.type, total, {start, -1, -1}});
    Block* inner = open(home, operation.axes);
    const Register term = value(operation.operands[0]);
    inner->loop.body.emplace_back(Instruction{
        static_cast<Opcode>(operation.immediate), operation.type, total, {total, term, -1}});
    close(inner, home);
    return total;
  }

  Register value(OperationId id) {
    if (id < 0 || values_[id] >= 0) {
      return id < 0 ? -1 : values_[id];
    }
    const Operation& operation = compute_.formula.operations[id];
    if (operation.opcode == Opcode::reduce || operation.opcode == Opcode::size) {
      return values_[id] = operation.opcode == Opcode::size ? index(operation.size) : reduction(id);
    }
    std::array operands{value(operation.operands[0]), value(operation.operands[1]),
                        value(operation.operands[2])};
    if (operation.opcode == Opcode::load) {
      const Register position = index(operation.size);
      operands[0] = operands[0] < 0 ? position : combined(Opcode::add, {position, operands[0]});
    }
    return values_[id] = emit(operation.opcode, operation.type, operands, operation.immediate);
  }

  const Compute& compute_;
  Kernel kernel_;
  std::deque<Block> blocks_ = std::deque<Block>(1);
  std::vector<Block*> homes_;     // By register.
  std::vector<Register> values_;  // By operation.
  std::map<Symbol, Register> axes_;
  std::map<std::tuple<Opcode, DType, std::array<Register, 3>, int64_t>, Register> emitted_;
};

}  // namespace

void build_loops(Program& program, const Settings& /*settings*/) {
  for (Step& step : program.steps) {
    if (auto* compute = std::get_if<Compute>(&step.action)) {
      compute->kernel = LoopBuilder(*compute).build();
    }
  }
}

}  // namespace skew::compiler

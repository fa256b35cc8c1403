// The back end that needs no compile time, and trusts no index.
#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "base/algorithm.h"
#include "compiler/backends/backend.h"
#include "compiler/backends/cells.h"
#include "compiler/errors.h"

namespace skew::compiler {
namespace {

// Loops are flattened into jumps. For both ends of one, `result` is the index, the operand the
// extent, and `immediate` the action after the other end.
struct Action {
  enum class Is : uint8_t { instruction, loop_start, loop_end };
  Instruction instruction;
  Is kind = Is::instruction;
  bool on_integers = true;  // Whether its first operand is one.
};

struct FlatKernel {
  std::vector<Action> actions;
  size_t registers = 0;

  explicit FlatKernel(const Kernel& kernel) : registers(kernel.registers.size()) {
    check_names(kernel);
    add(kernel, kernel.body);
  }

  void add(const Kernel& kernel, const std::vector<Statement>& body) {
    for (const Statement& statement : body) {
      if (const auto* loop = std::get_if<Loop>(&statement)) {
        Instruction jump{.result = loop->index, .operands = {loop->extent, 0, 0}};
        actions.push_back({jump, Action::Is::loop_start});
        jump.immediate = std::ssize(actions);
        add(kernel, loop->body);
        actions.push_back({jump, Action::Is::loop_end});
        actions[jump.immediate - 1].instruction.immediate = std::ssize(actions);
        continue;
      }
      Instruction instruction = std::get<Instruction>(statement);
      if (instruction.opcode == Opcode::block_size) {
        instruction.opcode = Opcode::constant;
        instruction.immediate = kernel.block_sizes[instruction.immediate].value;
      }
      std::ranges::replace(instruction.operands, -1,
                           0);  // So that they can be read without a test.
      actions.push_back({.instruction = instruction,
                         .on_integers = kernel.registers[instruction.operands[0]] == DType::int64});
    }
  }
};

std::byte* element_at(std::span<const Memory> buffers, const Instruction& access,
                      int64_t position) {
  const Memory& memory = buffers[access.immediate];
  const int64_t bytes = element_bytes(access.type);
  if (position < 0 || position >= memory.bytes || (position + 1) * bytes > memory.bytes) {
    throw AccessError(
        formatted("a kernel is out of bounds: element {} of {}", position, memory.bytes / bytes));
  }
  return memory.data + (position * bytes);
}

// `watch` sees each action, with its first operand.
template <typename Watch>
bool run_kernel(const FlatKernel& kernel, std::span<const Memory> buffers,
                std::span<const int64_t> symbols, const Watch& watch) {
  std::vector<Cell> cells(kernel.registers);
  for (size_t next = 0; next < kernel.actions.size();) {
    const Action& action = kernel.actions[next++];
    const Instruction& instruction = action.instruction;
    const Cell x = cells[instruction.operands[0]];
    const Cell y = cells[instruction.operands[1]];
    watch(instruction, x);
    if (action.kind != Action::Is::instruction) {
      Cell& index = cells[instruction.result];
      const bool ends = action.kind == Action::Is::loop_end;
      index = ends ? index + 1 : 0;
      next = (index < x) == ends ? instruction.immediate : next;
      continue;
    }
    switch (instruction.opcode) {
      case Opcode::constant:
        cells[instruction.result] = instruction.immediate;
        break;
      case Opcode::size:
        cells[instruction.result] = symbols[instruction.immediate];
        break;
      case Opcode::load:
        cells[instruction.result] =
            read_cell(instruction.type, element_at(buffers, instruction, x));
        break;
      case Opcode::store:
        write_cell(instruction.type, element_at(buffers, instruction, x), y);
        break;
      case Opcode::check_index:
        if (x < 0 || x >= y) {
          return false;
        }
        [[fallthrough]];
      case Opcode::assign:
        cells[instruction.result] = x;
        break;
      case Opcode::cast:
        cells[instruction.result] = cast(x, action.on_integers, instruction.type);
        break;
      case Opcode::select:
        cells[instruction.result] = x != 0 ? y : cells[instruction.operands[2]];
        break;
      default:
        cells[instruction.result] =
            arithmetic(instruction.opcode, instruction.type, action.on_integers, x, y);
    }
  }
  return true;
}

class Interpreter final : public Code {
 public:
  explicit Interpreter(std::span<const Kernel* const> kernels)
      : kernels_(mapped(kernels, [](const Kernel* kernel) { return FlatKernel(*kernel); })) {}

  bool run(size_t kernel, std::span<const Memory> buffers,
           std::span<const int64_t> symbols) const override {
    return run_kernel(kernels_[kernel], buffers, symbols, [](const Instruction&, Cell) {});
  }

 private:
  std::vector<FlatKernel> kernels_;
};

}  // namespace

std::unique_ptr<Code> interpret(std::span<const Kernel* const> kernels) {
  return std::make_unique<Interpreter>(kernels);
}

int64_t simulated_cost(const Kernel& kernel, std::span<const Memory> buffers,
                       std::span<const int64_t> symbols) {
  constexpr int64_t line_bytes = 64;
  constexpr int64_t miss_cost = 40;
  // Indexed by position, not by address, so that the count repeats.
  std::array<std::pair<int64_t, int64_t>, 512> cache{};
  int64_t cost = 0;
  run_kernel(
      FlatKernel(kernel), buffers, symbols, [&](const Instruction& instruction, Cell position) {
        ++cost;
        if (instruction.opcode == Opcode::load || instruction.opcode == Opcode::store) {
          const std::pair line(instruction.immediate + 1,
                               position / (line_bytes / element_bytes(instruction.type)));
          auto& slot = cache[static_cast<size_t>((line.first * 97) + line.second) % cache.size()];
          cost += std::exchange(slot, line) == line ? 0 : miss_cost;
        }
      });
  return cost;
}

}  // namespace skew::compiler

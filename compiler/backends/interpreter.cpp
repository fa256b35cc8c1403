// The back end that needs no compile time, and trusts no index.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "compiler/backends/backend.h"
#include "compiler/backends/math.h"
#include "compiler/errors.h"
#include "graph/case/evaluate.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

// A register: an int64, or a double's bits. A float32 is held as the double of equal value.
using Cell = int64_t;

double real(Cell cell) {
  return std::bit_cast<double>(cell);
}

Cell cell_of(DType type, double value) {
  return std::bit_cast<Cell>(type == DType::float32 ? static_cast<float>(value) : value);
}

// Overflow wraps round, and no division traps.
Cell on_integers(Opcode opcode, int64_t x, int64_t y) {
  const auto left = static_cast<uint64_t>(x);
  const auto right = static_cast<uint64_t>(y);
  const bool trivial_divisor = y == 0 || y == -1;
  switch (opcode) {
    case Opcode::add:
      return static_cast<Cell>(left + right);
    case Opcode::subtract:
      return static_cast<Cell>(left - right);
    case Opcode::multiply:
      return static_cast<Cell>(left * right);
    case Opcode::negate:
      return static_cast<Cell>(-left);
    case Opcode::divide:
      return trivial_divisor ? static_cast<Cell>(left * right) : x / y;
    case Opcode::floor_divide:
      return trivial_divisor ? static_cast<Cell>(left * right) : floor_quotient(x, y);
    case Opcode::remainder:
      return trivial_divisor ? 0 : x % y;
    case Opcode::minimum:
      return std::min(x, y);
    case Opcode::maximum:
      return std::max(x, y);
    case Opcode::bit_and:
      return static_cast<Cell>(left & right);
    case Opcode::bit_or:
      return static_cast<Cell>(left | right);
    case Opcode::bit_xor:
      return static_cast<Cell>(left ^ right);
    case Opcode::equal:
      return static_cast<Cell>(x == y);
    case Opcode::less:
      return static_cast<Cell>(x < y);
    default:
      return static_cast<Cell>(x <= y);
  }
}

// A double has more than twice a float's digits, so rounding twice changes no basic operation.
Cell on_reals(Opcode opcode, DType type, double x, double y) {
  switch (opcode) {
    case Opcode::add:
      return cell_of(type, x + y);
    case Opcode::subtract:
      return cell_of(type, x - y);
    case Opcode::multiply:
      return cell_of(type, x * y);
    case Opcode::divide:
      return cell_of(type, x / y);
    case Opcode::negate:
      return cell_of(type, -x);
    case Opcode::minimum:
      return cell_of(type, x < y || std::isnan(x) ? x : y);
    case Opcode::maximum:
      return cell_of(type, x > y || std::isnan(x) ? x : y);
    case Opcode::equal:
      return static_cast<Cell>(x == y);
    case Opcode::less:
      return static_cast<Cell>(x < y);
    case Opcode::less_equal:
      return static_cast<Cell>(x <= y);
    default:
      return cell_of(type, math_function(opcode)(x, y));
  }
}

Cell read_cell(DType dtype, const std::byte* element) {
  return is_integral(dtype) ? read_integer(dtype, element)
                            : std::bit_cast<Cell>(read_floating(dtype, element));
}

void write_cell(DType dtype, std::byte* element, Cell cell) {
  if (is_integral(dtype)) {
    write_integer(dtype, element, cell);
  } else {
    write_floating(dtype, element, real(cell));
  }
}

// A float that no int64 holds saturates, and NaN becomes zero.
int64_t truncated(double value) {
  using Limits = std::numeric_limits<int64_t>;
  if (std::abs(value) >= 0x1p63) {
    return value < 0 ? Limits::min() : Limits::max();
  }
  return std::isnan(value) ? 0 : static_cast<int64_t>(value);
}

Cell cast(Cell cell, bool from_integer, DType to) {
  if (from_integer && !is_integral(to)) {
    cell = std::bit_cast<Cell>(to == DType::float64 ? static_cast<double>(cell)
                                                    : static_cast<float>(cell));
  } else if (!from_integer && is_integral(to)) {
    cell = to == DType::boolean ? static_cast<Cell>(real(cell) != 0) : truncated(real(cell));
  }
  std::array<std::byte, sizeof(Cell)> stored{};
  write_cell(to, stored.data(), cell);
  return read_cell(to, stored.data());
}

// Loops are flattened: an `end` jumps back to the code after its loop's start.
struct Action {
  Instruction instruction;
  bool on_integers = true;  // Whether its first operand is one.
  bool ends_loop = false;   // `result` is the index, the operand the extent, `immediate` the start.
};

struct FlatKernel {
  std::vector<Action> actions;
  size_t registers = 0;
};

void flatten(const Kernel& kernel, const std::vector<Statement>& body,
             std::vector<Action>& actions) {
  for (const Statement& statement : body) {
    if (const auto* loop = std::get_if<Loop>(&statement)) {
      actions.push_back({{.opcode = Opcode::constant, .result = loop->index, .operands = {}}});
      const int64_t start = std::ssize(actions);
      flatten(kernel, loop->body, actions);
      actions.push_back({.instruction = {.result = loop->index,
                                         .operands = {loop->extent, 0, 0},
                                         .immediate = start},
                         .ends_loop = true});
      continue;
    }
    Instruction instruction = std::get<Instruction>(statement);
    std::ranges::replace(instruction.operands, -1, 0);  // So that they can be read without a test.
    actions.push_back({instruction, kernel.registers[instruction.operands[0]] == DType::int64});
  }
}

std::byte* element_at(std::span<const Memory> buffers, const Instruction& access,
                      int64_t position) {
  const Memory& memory = buffers[access.immediate];
  const int64_t bytes = element_bytes(access.type);
  if (position < 0 || position >= memory.bytes || (position + 1) * bytes > memory.bytes) {
    throw AccessError(formatted("a kernel's {} is out of bounds: element {} of {}",
                                opcode_names[access.opcode], position, memory.bytes / bytes));
  }
  return memory.data + (position * bytes);
}

class Interpreter final : public Code {
 public:
  explicit Interpreter(std::span<const Kernel* const> kernels) {
    for (const Kernel* kernel : kernels) {
      kernels_.push_back({.registers = kernel->registers.size()});
      flatten(*kernel, kernel->body, kernels_.back().actions);
    }
  }

  bool run(size_t kernel, std::span<const Memory> buffers,
           std::span<const int64_t> symbols) const override {
    const std::vector<Action>& actions = kernels_[kernel].actions;
    std::vector<Cell> cells(kernels_[kernel].registers);
    for (size_t next = 0; next < actions.size();) {
      const Action& action = actions[next++];
      const Instruction& instruction = action.instruction;
      const Cell x = cells[instruction.operands[0]];
      const Cell y = cells[instruction.operands[1]];
      if (action.ends_loop) {
        next = ++cells[instruction.result] < x ? instruction.immediate : next;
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
              action.on_integers ? on_integers(instruction.opcode, x, y)
                                 : on_reals(instruction.opcode, instruction.type, real(x), real(y));
      }
    }
    return true;
  }

 private:
  std::vector<FlatKernel> kernels_;
};

}  // namespace

std::unique_ptr<Code> interpret(std::span<const Kernel* const> kernels) {
  return std::make_unique<Interpreter>(kernels);
}

}  // namespace skew::compiler

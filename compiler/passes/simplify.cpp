#include <optional>

#include "compiler/backends/cells.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// Rebuilds a formula operation by operation, so that each one's operands are already simple.
class Simplifier {
 public:
  explicit Simplifier(Faults faults) : faults_(faults) {}

  Formula run(const Formula& formula) {
    std::vector<OperationId> moved;
    moved.reserve(formula.operations.size());
    for (const Operation& operation : formula.operations) {
      const OperationId id = simple_.add_moved(operation, moved);
      moved.push_back(reduced(id).value_or(id));
    }
    simple_.result = moved[formula.result];
    return std::move(simple_);
  }

 private:
  const Operation& at(OperationId id) const { return simple_.operations[id]; }
  bool is_constant(OperationId id) const { return id < 0 || at(id).opcode == Opcode::constant; }
  bool is_integer(OperationId id) const { return is_integral(at(id).type); }
  Cell cell(OperationId id) const { return id < 0 ? 0 : at(id).immediate; }

  // By bits, so that -0.0 is not 0.
  bool is(OperationId id, int number) const {
    return is_constant(id) &&
           cell(id) == (is_integer(id) ? number : cell_of(DType::float64, number));
  }

  OperationId constant(DType type, Cell value) {
    return simple_.add(
        {.opcode = Opcode::constant, .type = arithmetic_type(type), .immediate = value});
  }

  std::optional<OperationId> reduced(OperationId id) {
    const Opcode opcode = at(id).opcode;
    const DType type = at(id).type;
    const auto [x, y, z] = at(id).operands;
    if (opcode == Opcode::select) {
      return is_constant(x) || y == z ? std::optional(cell(x) != 0 ? y : z) : std::nullopt;
    }
    if (opcode == Opcode::cast) {
      if (is_constant(x)) {
        return constant(type, cast(cell(x), is_integer(x), type));
      }
      return at(x).type == type ? std::optional(x) : std::nullopt;
    }
    if (opcode < Opcode::add) {
      return std::nullopt;
    }
    if (is_constant(x) && is_constant(y)) {
      return constant(type, arithmetic(opcode, type, is_integer(x), cell(x), cell(y)));
    }
    if (opcode == Opcode::negate && at(x).opcode == Opcode::negate) {
      return at(x).operands[0];
    }
    const bool commutes = opcode == Opcode::add || opcode == Opcode::multiply;
    return commutes && is_constant(x) ? identity(opcode, y, x) : identity(opcode, x, y);
  }

  // For floats, -0.0 + 0 is not -0.0, and infinity times zero is not zero.
  std::optional<OperationId> identity(Opcode opcode, OperationId x, OperationId y) const {
    switch (opcode) {
      case Opcode::add:
        return is(y, 0) && is_integer(x) ? std::optional(x) : std::nullopt;
      case Opcode::subtract:
        return is(y, 0) ? std::optional(x) : std::nullopt;
      case Opcode::multiply:
        if (is(y, 0) && (is_integer(x) || faults_[Fault::times_zero])) {
          return y;
        }
        [[fallthrough]];
      case Opcode::divide:
      case Opcode::floor_divide:
        return is(y, 1) ? std::optional(x) : std::nullopt;
      case Opcode::minimum:
      case Opcode::maximum:
      case Opcode::bit_and:
      case Opcode::bit_or:
        return x == y ? std::optional(x) : std::nullopt;
      default:
        return std::nullopt;
    }
  }

  Faults faults_;
  Formula simple_;
};

}  // namespace

void simplify(Program& program, const Settings& settings) {
  for_each_compute(program, [&](Compute& compute) {
    // An index must be checked even if its value is then not needed.
    if (!compute.formula.has(Opcode::check_index)) {
      compute.formula = Simplifier(settings.faults).run(compute.formula);
    }
  });
}

}  // namespace skew::compiler

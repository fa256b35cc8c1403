// The text of a program, for `skew show --as passes`.
#include <bit>

#include "base/algorithm.h"
#include "compiler/ir/program.h"

namespace skew::compiler {
namespace {

std::string constant_text(DType type, int64_t bits) {
  return is_integral(type) ? std::to_string(bits) : real_text(std::bit_cast<double>(bits));
}

class Printer {
 public:
  explicit Printer(const Program& program) : program_(program) {}

  std::string print() {
    for (const TensorArgument& tensor : program_.tensors) {
      line(0, formatted("take {}: {}", tensor.name, text(tensor.view)));
    }
    for (const NumberArgument& number : program_.numbers) {
      const auto* symbol = std::get_if<Symbol>(&number.expected);
      line(0, formatted("take {}: {}", number.name,
                        symbol != nullptr ? program_.sizes.name_of(*symbol)
                                          : to_text(std::get<Value>(number.expected))));
    }
    for (const Condition& guard : program_.sizes.guards()) {
      line(0, "guard " + text(guard));
    }
    for (const Piece& piece : program_.pieces) {
      print(piece);
    }
    for (const auto& [name, value] : program_.results) {
      line(0, formatted("give {}: {}", name, text(value)));
    }
    return text_;
  }

 private:
  void line(size_t depth, std::string_view content) {
    text_ += formatted("{:{}}{}\n", "", 2 * depth, content);
  }

  void print(const Piece& piece) {
    if (&piece != &program_.pieces.front()) {
      line(0, "boundary");
    }
    for (const Symbol symbol : piece.symbols) {
      line(0, "receive " + program_.sizes.name_of(symbol));
    }
    for (const Handover& taken : piece.takes) {
      line(0, formatted("receive b{}: {}", taken.name, text(taken.view)));
    }
    for (const Step& step : piece.steps) {
      std::visit([&](const auto& action) { print(action); }, step.action);
      if (!step.last_uses.empty()) {
        line(0, "release b" + join(step.last_uses, ", b"));
      }
    }
    for (const Handover& given : piece.gives) {
      line(0, formatted("hand on b{}: {}", given.name, text(given.view)));
    }
  }

  std::string text(const Size& size) const {
    return to_text(size, [&](Symbol symbol) { return program_.sizes.name_of(symbol); });
  }

  std::string text(const Condition& condition) const {
    constexpr std::array signs{"==", "!=", ">="};
    return formatted("{} {} {}", text(condition.size - condition.size.constant()),
                     signs[static_cast<size_t>(condition.relation)], -condition.size.constant());
  }

  std::string text(const Axis& axis) const {
    return formatted("{} < {}{}", program_.sizes.name_of(axis.symbol), text(axis.extent),
                     axis.tile > 0 ? formatted(" by {}", axis.tile) : "");
  }

  template <typename Item>
  std::string text(const std::vector<Item>& items) const {
    return formatted("[{}]", join(items, ", ", [&](const Item& item) { return text(item); }));
  }

  std::string text(const View& view) const {
    return formatted("b{} as {}{}{} stride {} offset {}", view.buffer, view.conj ? "conj " : "",
                     dtype_names[view.dtype], text(view.layout.size), text(view.layout.stride),
                     text(view.layout.offset));
  }

  std::string text(const Symbolic& value) const {
    return std::visit(Overloaded{[](const Value& constant) { return to_text(constant); },
                                 [&](const auto& other) { return text(other); }},
                      value.data);
  }

  static std::string operands_text(const std::array<int32_t, 3>& operands, char prefix) {
    std::string listed;
    for (const int32_t operand : operands) {
      listed += operand < 0 ? "" : formatted(" {}{}", prefix, operand);
    }
    return listed;
  }

  std::string detail_of(const Operation& operation) const {
    switch (operation.opcode) {
      case Opcode::constant:
        return " " + constant_text(operation.type, operation.immediate);
      case Opcode::size:
        return " " + text(operation.size);
      case Opcode::load:
        return formatted(" b{}[{}]", operation.immediate, text(operation.size));
      case Opcode::reduce:
        return formatted(" {} over {}", opcode_names[static_cast<Opcode>(operation.immediate)],
                         text(operation.axes));
      default:
        return "";
    }
  }

  std::string detail_of(const Instruction& instruction) const {
    switch (instruction.opcode) {
      case Opcode::constant:
        return " " + constant_text(instruction.type, instruction.immediate);
      case Opcode::size:
        return " " + program_.sizes.name_of(static_cast<Symbol>(instruction.immediate));
      case Opcode::block_size:
        return formatted(" #{}", instruction.immediate);
      case Opcode::load:
      case Opcode::store:
        return formatted(" b{}", instruction.immediate);
      default:
        return "";
    }
  }

  void print(const std::vector<Statement>& body, size_t depth) {
    for (const Statement& statement : body) {
      if (const auto* loop = std::get_if<Loop>(&statement)) {
        line(depth, formatted("for r{} < r{}:", loop->index, loop->extent));
        print(loop->body, depth + 1);
        continue;
      }
      const auto& instruction = std::get<Instruction>(statement);
      line(depth, formatted("{}{}.{}{}{}",
                            instruction.result < 0 ? "" : formatted("r{} = ", instruction.result),
                            opcode_names[instruction.opcode], dtype_names[instruction.type],
                            detail_of(instruction), operands_text(instruction.operands, 'r')));
    }
  }

  std::string donation_to(BufferId buffer) const {
    const std::optional<BufferId> donor = program_.buffers[buffer].donor;
    return donor ? formatted(" in the memory of b{}", *donor) : "";
  }

  void print(const Clone& clone) {
    line(0, formatted("clone {} bytes of b{} to b{}{}", text(clone.bytes), clone.from, clone.to,
                      donation_to(clone.to)));
  }

  void print(const Launch& launch) {
    line(0, formatted("launch for {}:", join(launch.parts, ", ", [&](const Compute& part) {
                        return formatted("b{}{}", part.buffer, donation_to(part.buffer));
                      })));
    for (const BlockSize& constant : launch.kernel.block_sizes) {
      line(1, formatted("#{}: {} = {}", &constant - launch.kernel.block_sizes.data(), constant.name,
                        constant.value));
    }
    print(launch.kernel.body, 1);
  }

  void print(const Compute& compute) {
    line(0, formatted("compute b{}[{}] for {}:", compute.buffer, text(compute.position),
                      text(compute.axes)));
    const std::vector<Operation>& operations = compute.formula.operations;
    for (size_t i = 0; i < operations.size(); ++i) {
      line(1, formatted("v{} = {}.{}{}{}", i, opcode_names[operations[i].opcode],
                        dtype_names[operations[i].type], detail_of(operations[i]),
                        operands_text(operations[i].operands, 'v')));
    }
    line(1, formatted("store.{} v{}", dtype_names[compute.dtype], compute.formula.result));
  }

  void print(const LibraryCall& call) {
    if (call.results.empty()) {
      line(0, formatted("call {}{}", call.op->full_name(), text(call.arguments)));
      return;
    }
    line(0, formatted("b{}{} = call {}{}", join(call.results, ", b"),
                      call.count ? ", " + program_.sizes.name_of(*call.count) : "",
                      call.op->full_name(), text(call.arguments)));
  }

  void print(const LayoutCheck& check) { line(0, "assert layout " + text(check.view)); }

  void print(const ReadNumber& read) {
    line(0, formatted("{} = read {}", program_.sizes.name_of(read.symbol), text(read.view)));
  }

  void print(const Assertion& assertion) {
    line(0,
         formatted("unless {}: {}", text(assertion.condition),
                   assertion.error.empty() ? "side exit" : "raise " + in_quotes(assertion.error)));
  }

  const Program& program_;
  std::string text_;
};

}  // namespace

std::string to_text(const Program& program) {
  return Printer(program).print();
}

}  // namespace skew::compiler

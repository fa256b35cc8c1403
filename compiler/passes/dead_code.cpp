#include <algorithm>

#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

void remove_dead_operations(Formula& formula) {
  std::vector<Operation>& operations = formula.operations;
  std::vector<bool> live(operations.size());
  live[formula.result] = true;
  for (size_t i = operations.size(); i-- > 0;) {
    for (const OperationId operand : operations[i].operands) {
      if (live[i] && operand >= 0) {
        live[operand] = true;
      }
    }
  }
  std::vector<OperationId> moved(operations.size(), -1);
  std::vector<Operation> kept;
  for (size_t i = 0; i < operations.size(); ++i) {
    if (live[i]) {
      for (OperationId& operand : operations[i].operands) {
        operand = operand < 0 ? operand : moved[operand];
      }
      moved[i] = static_cast<OperationId>(kept.size());
      kept.push_back(std::move(operations[i]));
    }
  }
  formula = {std::move(kept), moved[formula.result]};
}

bool is_dead(const Step& step, const std::vector<bool>& live) {
  if (const auto* compute = std::get_if<Compute>(&step.action)) {
    return !live[compute->buffer] && !compute->formula.has(Opcode::check_index);
  }
  const auto* clone = std::get_if<Clone>(&step.action);
  return clone != nullptr && !live[clone->to];
}

}  // namespace

void remove_dead_code(Program& program, const Settings& /*settings*/) {
  std::vector<bool> live(program.buffers.size());
  for (auto piece = program.pieces.rbegin(); piece != program.pieces.rend(); ++piece) {
    const std::vector<bool> outlives = outliving_buffers(program, *piece);
    for (size_t i = 0; i < live.size(); ++i) {
      live[i] = live[i] || outlives[i] || program.buffers[i].owner == Owner::caller;
    }
    std::vector<Step> kept;
    for (auto step = piece->steps.rbegin(); step != piece->steps.rend(); ++step) {
      if (is_dead(*step, live)) {
        continue;
      }
      if (auto* compute = std::get_if<Compute>(&step->action)) {
        remove_dead_operations(compute->formula);
      }
      for (const BufferId buffer : buffers_read(*step)) {
        live[buffer] = true;
      }
      kept.push_back(std::move(*step));
    }
    std::ranges::reverse(kept);
    piece->steps = std::move(kept);
  }
}

}  // namespace skew::compiler

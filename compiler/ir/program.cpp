#include "compiler/ir/program.h"

#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

void collect_buffers(const Symbolic& value, std::vector<BufferId>& buffers) {
  if (const auto* view = value.get<View>()) {
    buffers.push_back(view->buffer);
  } else if (const auto* items = value.get<Symbolics>()) {
    for (const Symbolic& item : *items) {
      collect_buffers(item, buffers);
    }
  }
}

}  // namespace

std::vector<BufferId> buffers_read(const Step& step) {
  std::vector<BufferId> buffers;
  std::visit(Overloaded{
                 [&](const Compute& compute) {
                   for (const Operation& operation : compute.formula.operations) {
                     if (operation.opcode == Opcode::load) {
                       buffers.push_back(static_cast<BufferId>(operation.immediate));
                     }
                   }
                 },
                 [&](const LibraryCall& call) {
                   for (const Symbolic& argument : call.arguments) {
                     collect_buffers(argument, buffers);
                   }
                 },
                 [&](const LayoutCheck& check) { buffers.push_back(check.view.buffer); },
                 [&](const ReadNumber& read) { buffers.push_back(read.view.buffer); },
                 [](const Assertion&) {},
             },
             step.action);
  return buffers;
}

std::vector<BufferId> result_buffers(const Program& program) {
  std::vector<BufferId> buffers;
  for (const auto& result : program.results) {
    collect_buffers(result.second, buffers);
  }
  return buffers;
}

}  // namespace skew::compiler

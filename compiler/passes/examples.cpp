#include "compiler/passes/examples.h"

#include <algorithm>

#include "compiler/sizes/hints.h"

namespace skew::compiler {
namespace {

int64_t example_of(const Size& size, std::span<const int64_t> symbols) {
  return evaluate(size, symbols).value_or(Interval::unbounded);
}

}  // namespace

std::optional<Ints> example_symbols(const Program& program, Faults faults) {
  std::vector<Condition> conditions;
  for (const Piece& piece : program.pieces) {
    for (const Step& step : piece.steps) {
      if (const auto* assertion = std::get_if<Assertion>(&step.action)) {
        conditions.push_back(assertion->condition);
      }
    }
  }
  return example_values(program.sizes, conditions, faults);
}

// An argument's storage is as long as in this call, which is too short if a size is unbacked.
int64_t example_bytes(const Program& program, BufferId id, std::span<const int64_t> symbols) {
  const Buffer& buffer = program.buffers[id];
  int64_t bytes = std::max<int64_t>(example_of(buffer.bytes, symbols), 0);
  for (const TensorArgument& argument : program.tensors) {
    if (const View& view = argument.view; view.buffer == buffer.version_of.value_or(id)) {
      bytes =
          std::max(bytes, example_of(span_of(view.layout) * element_bytes(view.dtype), symbols));
    }
  }
  return bytes;
}

double iterations(std::span<const Axis> axes, std::span<const int64_t> symbols) {
  double count = 1;
  for (const Axis& axis : axes) {
    count *= static_cast<double>(example_of(axis.extent, symbols));
  }
  return count;
}

}  // namespace skew::compiler

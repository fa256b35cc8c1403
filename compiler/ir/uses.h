// What the steps of a program read, write and mention.
#pragma once

#include <functional>
#include <vector>

#include "compiler/ir/program.h"

namespace skew::compiler {

// There may be repeats in these.
std::vector<BufferId> buffers_read(const Step& step);
std::vector<BufferId> buffers_written(const Step& step);
std::vector<BufferId> buffers_touched(const Step& step);

// By buffer: whether anyone but this piece needs it. Arguments are not counted as such.
std::vector<bool> outliving_buffers(const Program& program, const Piece& piece);

// Buffers' new names, by their old ones.
class Renaming {
 public:
  explicit Renaming(const Program& program);
  void set(BufferId from, BufferId to) { names_[from] = to; }
  BufferId operator[](BufferId buffer) const { return names_[buffer]; }
  void apply(Step& step) const;
  // To what the piece gives and the program returns.
  void apply_to_exits(Program& program, Piece& piece) const;

 private:
  std::vector<BufferId> names_;
};

using SizeVisitor = std::function<void(const Size&)>;
void for_each_size(const Layout& layout, const SizeVisitor& visit);
// With the lengths of the buffers that the step touches.
void for_each_size(const Program& program, const Step& step, const SizeVisitor& visit);

// The unbacked symbol to which the step gives its value.
std::optional<Symbol> symbol_bound_by(const Step& step);

// Whether the call may leave the code here, and start over in other code.
bool may_exit(const Step& step);

// The kernel's own axes, and then those of its reductions.
std::vector<Axis> all_axes(const Compute& compute);

// Whether the operation loads, from whatever buffer, just the bytes at which the kernel stores.
inline bool reads_where_it_writes(const Operation& operation, const Compute& compute) {
  return operation.opcode == Opcode::load && operation.type == compute.dtype &&
         operation.operands[0] < 0 && operation.size == compute.position;
}

// Calls visit(compute) for each Compute that is not yet part of a Launch.
template <typename Visit>
void for_each_compute(Program& program, const Visit& visit) {
  for (Piece& piece : program.pieces) {
    for (Step& step : piece.steps) {
      if (auto* compute = std::get_if<Compute>(&step.action)) {
        visit(*compute);
      }
    }
  }
}

}  // namespace skew::compiler

#include <algorithm>

#include "base/algorithm.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// A user's kernel is lowered to four steps: clone its target, call it on the clone, clone the whole
// storage, and copy the one into the other. It can as well be called on the second clone.
bool call_on_next_version(std::span<Step> steps) {
  const auto* own = std::get_if<Clone>(&steps[0].action);
  auto* call = std::get_if<LibraryCall>(&steps[1].action);
  const auto* next = std::get_if<Clone>(&steps[2].action);
  const auto* copy = std::get_if<Compute>(&steps[3].action);
  if (own == nullptr || call == nullptr || next == nullptr || copy == nullptr ||
      !call->writes_first) {
    return false;
  }
  auto& target = std::get<View>(call->arguments[0].data);
  const Operation& copied = copy->formula.operations[copy->formula.result];
  if (target.buffer != own->to || own->from != next->from || copy->buffer != next->to ||
      !loads(copied, own->to) || !reads_where_it_writes(copied, *copy) ||
      own->bytes != span_of(target.layout) * element_bytes(target.dtype)) {
    return false;
  }
  target.buffer = next->to;
  steps[0] = steps[2];
  return true;
}

void drop_kernel_clones(std::vector<Step>& steps) {
  for (size_t i = 0; i + 4 <= steps.size(); ++i) {
    if (call_on_next_version(std::span(steps).subspan(i, 4))) {
      erase_at(steps, i + 3);
      erase_at(steps, i + 2);
    }
  }
}

class Reinplacer {
 public:
  Reinplacer(Program& program, Piece& piece, Faults faults)
      : program_(program),
        piece_(piece),
        faults_(faults),
        outlives_(outliving_buffers(program, piece)),
        readers_(program.buffers.size()),
        memory_(program) {
    for (size_t i = 0; i < piece.steps.size(); ++i) {
      for (const BufferId buffer : buffers_read(piece.steps[i])) {
        readers_[buffer].push_back(i);
      }
      committed_from_ = may_exit(piece.steps[i]) ? i + 1 : committed_from_;
    }
    if (&piece != &program.pieces.back()) {
      committed_from_ = piece.steps.size();
    }
  }

  void run() {
    std::vector<bool> rewritten(program_.buffers.size());
    for (size_t i = 0; i < piece_.steps.size(); ++i) {
      const auto* clone = std::get_if<Clone>(&piece_.steps[i].action);
      if (clone != nullptr && is_needless(*clone, i)) {
        memory_.set(clone->to, memory_[clone->from]);
        rewritten[memory_[clone->from]] = true;
      }
    }
    for (Step& step : piece_.steps) {
      memory_.apply(step);
      if (auto* compute = std::get_if<Compute>(&step.action)) {
        compute->fills_buffer = compute->fills_buffer && !rewritten[compute->buffer];
      }
    }
    memory_.apply_to_exits(program_, piece_);
    std::erase_if(piece_.steps, [](const Step& step) {
      const auto* clone = std::get_if<Clone>(&step.action);
      return clone != nullptr && clone->from == clone->to;
    });
  }

 private:
  bool is_needless(const Clone& clone, size_t index) const {
    const BufferId memory = memory_[clone.from];
    const Buffer& old = program_.buffers[memory];
    const Buffer& next = program_.buffers[clone.to];
    // A call that leaves through a side exit starts over, and must find its arguments untouched.
    const bool available = old.owner == Owner::caller
                               ? next.version_of == memory && index >= committed_from_
                               : next.owner == Owner::runtime && old.bytes == clone.bytes;
    return available && !outlives_[clone.from] &&
           std::ranges::all_of(readers_[clone.from], [&](size_t reader) {
             return reader <= index || updates_elementwise(piece_.steps[reader], clone);
           });
  }

  // Whether the step is the write itself, and reads each old element only where it replaces it.
  bool updates_elementwise(const Step& step, const Clone& clone) const {
    const auto* compute = std::get_if<Compute>(&step.action);
    return compute != nullptr && compute->buffer == clone.to &&
           std::ranges::all_of(compute->formula.operations, [&](const Operation& operation) {
             return !loads(operation, clone.from) || reads_where_it_writes(operation, *compute) ||
                    faults_[Fault::reinplace_shifted_read];
           });
  }

  Program& program_;
  Piece& piece_;
  Faults faults_;
  std::vector<bool> outlives_;
  std::vector<std::vector<size_t>> readers_;  // By buffer: steps.
  Renaming memory_;
  size_t committed_from_ = 0;  // No side exit comes after this step.
};

}  // namespace

void reinplace(Program& program, const Settings& settings) {
  const auto clones = [](const Step& step) { return std::holds_alternative<Clone>(step.action); };
  for (Piece& piece : program.pieces) {
    if (std::ranges::any_of(piece.steps, clones)) {
      drop_kernel_clones(piece.steps);
      Reinplacer(program, piece, settings.faults).run();
    }
  }
}

}  // namespace skew::compiler

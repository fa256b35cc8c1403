#include <algorithm>

#include "compiler/ir/uses.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

// What outlives the piece gets no last use.
void mark_last_uses(const Program& program, Piece& piece) {
  std::vector<bool> used_later = outliving_buffers(program, piece);
  for (auto step = piece.steps.rbegin(); step != piece.steps.rend(); ++step) {
    for (const BufferId buffer : buffers_touched(*step)) {
      if (!used_later[buffer] && program.buffers[buffer].owner != Owner::caller) {
        used_later[buffer] = true;
        step->last_uses.push_back(buffer);
      }
    }
  }
}

class Recycler {
 public:
  explicit Recycler(std::vector<Buffer>& buffers) : buffers_(buffers), placed_(buffers.size()) {}

  void offer_last_uses(Step& step) {
    // A buffer waits only so long for a taker, which bounds both the search and the memory held.
    constexpr std::ptrdiff_t most_waiting = 16;
    for (const BufferId buffer : step.last_uses) {
      if (placed_[buffer]) {
        waiting_.push_back({buffer, &step});
      }
    }
    waiting_.erase(waiting_.begin(), waiting_.end() - std::min(std::ssize(waiting_), most_waiting));
  }

  void place(BufferId id) {
    Buffer& buffer = buffers_[id];
    if (placed_[id] || buffer.owner != Owner::runtime) {
      return;
    }
    placed_[id] = true;
    const auto donor = std::ranges::find_if(
        waiting_, [&](const Freed& freed) { return buffers_[freed.buffer].bytes == buffer.bytes; });
    if (donor != waiting_.end()) {
      buffer.donor = donor->buffer;
      std::erase(donor->step->last_uses, donor->buffer);
      waiting_.erase(donor);
    }
  }

 private:
  struct Freed {
    BufferId buffer;
    Step* step;
  };

  std::vector<Buffer>& buffers_;
  std::vector<bool> placed_;
  std::vector<Freed> waiting_;
};

}  // namespace

void plan_memory(Program& program, const Settings& settings) {
  const bool early = settings.faults[Fault::buffer_reused_early];
  for (Piece& piece : program.pieces) {
    mark_last_uses(program, piece);
    if (!settings.reuse_buffers) {
      continue;
    }
    Recycler recycler(program.buffers);
    for (Step& step : piece.steps) {
      if (early) {
        recycler.offer_last_uses(step);
      }
      for (const BufferId buffer : buffers_written(step)) {
        recycler.place(buffer);
      }
      if (!early) {
        recycler.offer_last_uses(step);
      }
    }
  }
}

}  // namespace skew::compiler

#include <algorithm>
#include <optional>

#include "compiler/passes/passes.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

// Results outlive the piece, and get no last use.
void mark_last_uses(Program& program) {
  std::vector<bool> used_later(program.buffers.size());
  for (const BufferId buffer : result_buffers(program)) {
    used_later[buffer] = true;
  }
  for (auto step = program.steps.rbegin(); step != program.steps.rend(); ++step) {
    for (const BufferId buffer : buffers_read(*step)) {
      if (!used_later[buffer]) {
        used_later[buffer] = true;
        step->last_uses.push_back(buffer);
      }
    }
  }
}

struct Freed {
  BufferId buffer;
  Step* step;
};

}  // namespace

void plan_memory(Program& program, const Settings& settings) {
  mark_last_uses(program);
  if (!settings.reuse_buffers) {
    return;
  }
  // A buffer waits only so long for a taker, which bounds both the search and the memory held.
  constexpr size_t most_waiting = 16;
  std::vector<Freed> waiting;
  std::vector<bool> placed(program.buffers.size());
  const auto offer = [&](Step& step) {
    for (const BufferId buffer : step.last_uses) {
      if (placed[buffer]) {
        waiting.push_back({buffer, &step});
      }
    }
    waiting.erase(waiting.begin(),
                  waiting.end() - std::min<std::ptrdiff_t>(std::ssize(waiting), most_waiting));
  };
  const bool early = settings.faults[Fault::buffer_reused_early];
  for (Step& step : program.steps) {
    if (early) {
      offer(step);
    }
    const auto* compute = std::get_if<Compute>(&step.action);
    if (compute != nullptr && !placed[compute->buffer]) {
      placed[compute->buffer] = true;
      Buffer& buffer = program.buffers[compute->buffer];
      const auto donor = std::ranges::find_if(waiting, [&](const Freed& freed) {
        return program.buffers[freed.buffer].bytes == buffer.bytes;
      });
      if (donor != waiting.end()) {
        buffer.donor = donor->buffer;
        std::erase(donor->step->last_uses, donor->buffer);
        waiting.erase(donor);
      }
    }
    if (!early) {
      offer(step);
    }
  }
}

}  // namespace skew::compiler

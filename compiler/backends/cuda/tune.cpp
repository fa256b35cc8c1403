#include "compiler/backends/cuda/tune.h"

#include <algorithm>
#include <limits>

#include "base/algorithm.h"
#include "compiler/backends/cuda/gpu_kernel.h"
#include "compiler/ir/uses.h"
#include "compiler/passes/examples.h"
#include "graph/torch/gpu.h"

namespace skew::compiler::cuda {
namespace {

constexpr double least_work = 1 << 18;
constexpr double most_work = 1 << 30;
constexpr int64_t most_bytes = int64_t{1} << 30U;
constexpr int rounds = 3;
constexpr int launches_in_round = 4;

// Zeros, which are valid as indices too.
class Inputs {
 public:
  // False if they would be too large.
  bool make(const Compute& compute, const Plan& plan, const Program& program,
            std::span<const int64_t> symbols) {
    const BufferId first_scratch = std::ssize(program.buffers);
    memory_.resize(program.buffers.size() + plan.scratch_bytes.size());
    std::vector<BufferId> buffers = buffers_touched({compute});
    sort_unique(buffers);
    for (const BufferId id : buffers) {
      const int64_t bytes =
          id < first_scratch
              ? example_bytes(program, id, symbols)
              : evaluate(plan.scratch_bytes[id - first_scratch], symbols).value_or(most_bytes + 1);
      if (bytes > most_bytes) {
        return false;
      }
      fill_bytes(tensors_.emplace_back(allocate_on_gpu(bytes)), 0);
      memory_[id] = {tensors_.back().storage().data(), bytes};
    }
    return true;
  }

  std::span<const Memory> memory() const { return memory_; }

 private:
  std::vector<Tensor> tensors_;
  std::vector<Memory> memory_;
};

// The best of some rounds, of which the first also warms up.
double seconds_of(const GpuKernel& kernel, std::span<const Memory> memory,
                  std::span<const int64_t> symbols) {
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < rounds && kernel.admits(memory, symbols); ++round) {
    best = std::min(best, seconds_on_gpu(gpu_stream(), [&] {
                      for (int i = 0; i < launches_in_round; ++i) {
                        kernel.launch(memory, symbols);
                      }
                    }));
  }
  return best;
}

}  // namespace

void tune(Plan& plan, const Program& program, std::span<const int64_t> symbols, Faults faults,
          KernelCache& cache) {
  for (std::vector<Part>& parts : plan.kernels) {
    Part& part = parts.front();
    const double work = work_of(part, symbols);
    Inputs inputs;
    if (parts.size() > 1 || work < least_work || work > most_work ||
        !inputs.make(part.compute, plan, program, symbols)) {
      continue;
    }
    const std::vector<Shape> shapes = candidate_shapes(part);
    std::vector<GpuKernel> kernels = mapped(shapes, [&](const Shape& shape) {
      part.shape = shape;
      return GpuKernel(parts, symbols, faults, cache);
    });
    std::vector<double> seconds;
    for (GpuKernel& kernel : kernels) {
      kernel.load(cache);
      seconds.push_back(seconds_of(kernel, inputs.memory(), symbols));
    }
    part.shape = shapes[std::ranges::min_element(seconds) - seconds.begin()];
  }
}

}  // namespace skew::compiler::cuda

#include "compiler/backends/cuda/gpu_code.h"

#include "base/algorithm.h"
#include "compiler/backends/cuda/gpu_kernel.h"
#include "compiler/backends/cuda/split.h"
#include "compiler/backends/cuda/tune.h"
#include "compiler/passes/examples.h"
#include "graph/torch/gpu.h"

namespace skew::compiler::cuda {
namespace {

// A kernel for the hints, and one without vectors for the calls that it does not admit.
struct Variants {
  std::vector<Part> parts;
  GpuKernel preferred;
  std::optional<GpuKernel> scalar;
};

struct GpuLaunch {
  std::vector<Variants> kernels;
  Sizes scratch_bytes;
};

class GpuCode final : public Code {
 public:
  GpuCode(const Program& program, const Piece& piece, const Settings& settings,
          std::shared_ptr<KernelCache> cache, const std::optional<Ints>& examples)
      : hints_(program.sizes.hints()), faults_(settings.faults), cache_(std::move(cache)) {
    std::vector<const Kernel*> sequential;
    for (const Step& step : piece.steps) {
      if (const auto* launch = std::get_if<Launch>(&step.action)) {
        Plan plan = plan_launch(program, *launch, settings);
        if (examples) {
          tune(plan, program, *examples, faults_, *cache_);
        }
        add(std::move(plan), settings);
        sequential.push_back(&launch->kernel);
      }
    }
    if (settings.rehearses) {
      understudy_ = interpret(sequential);
    }
  }

  void load() {
    for (GpuLaunch& launch : launches_) {
      for (Variants& variants : launch.kernels) {
        variants.preferred.load(*cache_);
      }
    }
  }

  bool run(size_t kernel, std::span<const Memory> buffers,
           std::span<const int64_t> symbols) const override {
    GpuLaunch& launch = launches_[kernel];
    std::vector<Memory> memory(buffers.begin(), buffers.end());
    // The allocator hands these on only to later work of the same stream.
    std::vector<Tensor> scratch;
    for (const Size& size : launch.scratch_bytes) {
      const int64_t bytes = evaluate(size, symbols).value_or(Interval::unbounded);
      memory.push_back(
          {understudy_ ? nullptr : scratch.emplace_back(allocate_on_gpu(bytes)).storage().data(),
           bytes});
    }
    bool is_in_range = true;
    for (Variants& variants : launch.kernels) {
      GpuKernel& chosen =
          variants.preferred.admits(memory, symbols) ? variants.preferred : scalar_of(variants);
      if (!understudy_) {
        chosen.load(*cache_);
        is_in_range = chosen.launch(memory, symbols) && is_in_range;
      }
    }
    return understudy_ ? understudy_->run(kernel, buffers, symbols) : is_in_range;
  }

 private:
  void add(Plan plan, const Settings& settings) {
    GpuLaunch& launch = launches_.emplace_back();
    launch.scratch_bytes = std::move(plan.scratch_bytes);
    for (std::vector<Part>& parts : plan.kernels) {
      GpuKernel preferred(parts, hints_, faults_, *cache_);
      if (settings.dump) {
        settings.dump("a CUDA kernel", preferred.source().text);
      }
      launch.kernels.push_back({std::move(parts), std::move(preferred)});
    }
  }

  GpuKernel& scalar_of(Variants& variants) const {
    if (variants.scalar) {
      return *variants.scalar;
    }
    for (Part& part : variants.parts) {
      part.shape.width = 1;
      part.shape.unroll *= part.shape.unroll > 1 ? 2 : 1;
    }
    return variants.scalar.emplace(variants.parts, hints_, faults_, *cache_);
  }

  Ints hints_;
  Faults faults_;
  std::shared_ptr<KernelCache> cache_;
  mutable std::vector<GpuLaunch> launches_;  // Scalar variants are made on first use.
  std::unique_ptr<Code> understudy_;         // Runs in a rehearsal.
};

}  // namespace

std::vector<std::unique_ptr<Code>> compile_for_gpu(const Program& program,
                                                   const Settings& settings) {
  const auto cache = settings.kernels ? settings.kernels : std::make_shared<KernelCache>();
  const std::optional<Ints> examples = settings.autotune && settings.uses_gpu()
                                           ? example_symbols(program, settings.faults)
                                           : std::nullopt;
  std::vector<std::unique_ptr<GpuCode>> pieces = mapped(program.pieces, [&](const Piece& piece) {
    return std::make_unique<GpuCode>(program, piece, settings, cache, examples);
  });
  std::vector<std::unique_ptr<Code>> code;
  for (std::unique_ptr<GpuCode>& piece : pieces) {
    if (settings.uses_gpu()) {
      piece->load();
    }
    code.push_back(std::move(piece));
  }
  return code;
}

}  // namespace skew::compiler::cuda

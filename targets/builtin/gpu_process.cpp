#include "targets/builtin/gpu_process.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/algorithm.h"
#include "compiler/backends/cuda/kernel_cache.h"
#include "graph/torch/gpu.h"
#include "graph/yaml/case_file.h"
#include "targets/builtin/builtin_target.h"
#include "targets/wire.h"

namespace skew {
namespace {

// A case that hangs the compiler is to be blamed when it runs, and not while it is rehearsed.
constexpr double rehearsal_seconds = 60;

// What fails here fails again when its case runs, and is reported then.
void build_kernels(compiler::Settings settings, const Json& cases) {
  settings.rehearses = true;
  BuiltinTarget understudy(settings);
  for (const Json& text : cases) {
    try {
      Case test = read_case(text.get<std::string>());
      test.device = "cpu";
      understudy.run_compiled(test);
    } catch (const InputError&) {
      continue;
    }
  }
  try {
    settings.kernels->build_wanted();
  } catch (const compiler::cuda::SourceError&) {
    return;
  }
}

void answer(const compiler::Settings& settings, const Json& request, const Channel& parent) {
  if (request.contains("rehearse")) {
    build_kernels(settings, request["rehearse"]);
    parent.send(nullptr);
    return;
  }
  Case test = read_case(request["case"].get<std::string>());
  test.device = settings.uses_gpu() ? "cuda" : "cpu";
  BuiltinTarget target(settings);
  const bool is_eager = request["side"] == GpuProcess::Side::eager;
  send_observations(parent, is_eager ? target.run_eager(test) : target.run_compiled(test));
}

void serve(compiler::Settings settings, Channel& parent) {
  // The driver prints a line for each thread whose assertion fails.
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  settings.poisons_memory = true;
  if (!settings.kernels) {
    settings.kernels = std::make_shared<compiler::cuda::KernelCache>();
  }
  const std::string problem = settings.uses_gpu() ? why_no_cuda() : "";
  while (const std::optional<Json> request = parent.receive()) {
    try {
      if (!problem.empty()) {
        throw InputError(problem);
      }
      answer(settings, *request, parent);
    } catch (const std::exception& error) {
      parent.send_error(error);
    }
  }
}

}  // namespace

std::string why_no_cuda() {
  std::vector problems{load_cuda_libtorch(), compiler::cuda::why_no_gpu()};
  std::erase(problems, "");
  return problems.empty() ? "" : "cannot use CUDA: " + join(problems, ", and ");
}

GpuProcess::GpuProcess(const compiler::Settings& settings)
    : child_([&](Channel& parent) { serve(settings, parent); }) {}

// It gets to end by itself, so that a tool that watches it can write its report.
GpuProcess::~GpuProcess() {
  constexpr double grace_seconds = 2;
  if (is_alive() && child_.is_mine()) {
    child_.channel().finish(grace_seconds);
  }
}

Observations GpuProcess::observe(Side side, const Case& test) {
  Channel& channel = child_.channel();
  channel.send({{"side", side}, {"case", to_yaml(test)}});
  if (const std::optional<Json> calls = channel.receive()) {
    return read_observations(*calls, channel.attached());
  }
  const Failure crash{.type = Failure::Class::crash,
                      .message = to_text(ending_.emplace(child_.end()))};
  return {test.calls.size(), Observation{crash}};
}

void GpuProcess::build_kernels_of(std::span<const Case> cases) {
  child_.channel().send({{"rehearse", mapped(cases, to_yaml)}});
  if (!child_.channel().receive(rehearsal_seconds)) {
    ending_ = child_.end();
  }
}

}  // namespace skew

#include "compiler/pipeline.h"

#include <array>

#include "compiler/errors.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

struct Pass {
  std::string_view name;
  void (*run)(Program&, const Settings&);
  bool Settings::* enabled = nullptr;  // Null if it always runs.
};

constexpr std::array passes{
    // A dead consumer would keep its producer from being fused.
    Pass{"remove_dead_code", remove_dead_code},
    Pass{"fuse", fuse, &Settings::fuse},
    // Fusion leaves behind the kernels that it has copied into their consumers.
    Pass{"remove_dead_code", remove_dead_code, &Settings::fuse},
    // After fusion, which finds coordinates more easily on unmerged axes.
    Pass{"merge_loops", merge_loops, &Settings::merge_loops},
    Pass{"build_loops", build_loops},
    // Last, since all the others change which buffers exist and when they are read.
    Pass{"plan_memory", plan_memory},
};

}  // namespace

Piece compile(const PieceRequest& request, const Settings& settings) {
  std::string_view stage = "lower";
  try {
    Piece piece{lower(request, settings)};
    const auto dump = [&] {
      if (settings.dump) {
        settings.dump(formatted("after {}", stage), to_text(piece.program));
      }
    };
    dump();
    for (const Pass& pass : passes) {
      if (pass.enabled == nullptr || settings.*pass.enabled) {
        stage = pass.name;
        pass.run(piece.program, settings);
        dump();
      }
    }
    stage = backend_names[settings.backend];
    std::vector<const Kernel*> kernels;
    for (const Step& step : piece.program.steps) {
      if (const auto* compute = std::get_if<Compute>(&step.action)) {
        kernels.push_back(&compute->kernel);
      }
    }
    const bool native = settings.backend == Backend::llvm && !kernels.empty();
    piece.code = native ? compile_natively(kernels) : interpret(kernels);
    return piece;
  } catch (const std::exception& error) {
    throw CompileError(std::string(stage), error.what());
  }
}

}  // namespace skew::compiler

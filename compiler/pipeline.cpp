#include "compiler/pipeline.h"

#include <array>

#include "base/algorithm.h"
#include "compiler/backends/cuda/api/api.h"
#include "compiler/backends/cuda/gpu_code.h"
#include "compiler/errors.h"
#include "compiler/passes/passes.h"

namespace skew::compiler {
namespace {

template <bool Settings::* Option>
bool with(const Settings& settings) {
  return settings.*Option;
}

bool reinplaces_too_early(const Settings& settings) {
  return settings.reinplace && settings.faults[Fault::read_fused_past_write];
}

bool always(const Settings& /*settings*/) {
  return true;
}

struct Pass {
  std::string_view name;
  void (*run)(Program&, const Settings&);
  bool (*enabled)(const Settings&) = nullptr;  // Null if no program can do without it.
};

constexpr std::array passes{
    // A dead consumer would keep its producer from being fused, and have it handed over.
    Pass{"remove_dead_code", remove_dead_code},
    Pass{"place_checks", place_checks},
    // From here on, each piece is optimised by itself.
    Pass{"hand_over", hand_over},
    // Before fusion, which makes equal work look different.
    Pass{"eliminate_repeats", eliminate_repeats, with<&Settings::eliminate_repeats>},
    Pass{"reinplace", reinplace, reinplaces_too_early},
    Pass{"fuse", fuse, with<&Settings::fuse>},
    // After fusion, which brings constants to their users.
    Pass{"simplify", simplify, with<&Settings::simplify>},
    Pass{"remove_dead_code", remove_dead_code},
    Pass{"forward_copies", forward_copies, with<&Settings::simplify>},
    // After all that moves a read, since it makes buffers change their content.
    Pass{"reinplace", reinplace, with<&Settings::reinplace>},
    // After fusion, which finds coordinates more easily on unmerged axes.
    Pass{"merge_loops", merge_loops, with<&Settings::merge_loops>},
    Pass{"tile_loops", tile_loops, always},
    Pass{"autotune", autotune, with<&Settings::autotune>},
    Pass{"form_launches", form_launches},
    Pass{"build_loops", build_loops},
    // Last, since the others change which buffers exist and when they are read.
    Pass{"plan_memory", plan_memory},
    Pass{"link_pieces", link_pieces},
};

std::unique_ptr<Code> generate_code(const Piece& piece, const Settings& settings) {
  std::vector<const Kernel*> kernels;
  for (const Step& step : piece.steps) {
    if (const auto* launch = std::get_if<Launch>(&step.action)) {
      kernels.push_back(&launch->kernel);
    }
  }
  if (settings.backend != Backend::llvm || kernels.empty()) {
    return interpret(kernels);
  }
  return compile_natively(
      kernels, settings.reorder_reductions ? Reductions::in_any_order : Reductions::in_order);
}

}  // namespace

std::vector<std::string_view> optional_passes() {
  std::vector<std::string_view> names;
  for (const Pass& pass : passes) {
    if (pass.enabled != nullptr) {
      names.push_back(pass.name);
    }
  }
  return names;
}

Executable compile(const Request& request, const Settings& settings) {
  std::string_view stage = "lower";
  try {
    Executable executable{
        .program = lower(request, settings),
        .uses_gpu = settings.uses_gpu(),
        .poisons_memory = settings.poisons_memory || settings.backend == Backend::interp};
    const auto dump = [&] {
      if (settings.dump) {
        settings.dump(formatted("after {}", stage), to_text(executable.program));
      }
    };
    dump();
    int64_t passes_left = settings.most_passes;
    for (const Pass& pass : passes) {
      if (pass.enabled == nullptr || (passes_left-- > 0 && pass.enabled(settings))) {
        stage = pass.name;
        pass.run(executable.program, settings);
        dump();
      }
    }
    stage = backend_names[settings.backend];
    executable.code = settings.backend == Backend::cuda
                          ? cuda::compile_for_gpu(executable.program, settings)
                          : mapped(executable.program.pieces, [&](const Piece& piece) {
                              return generate_code(piece, settings);
                            });
    return executable;
  } catch (const cuda::InstallationError&) {
    throw;
  } catch (const std::exception& error) {
    throw CompileError(std::string(stage), error.what());
  }
}

}  // namespace skew::compiler

// `skew doctor`: tries each thing that skew can use, and says what is missing and how to get it.
#include <iostream>

#include "compiler/backends/backend.h"
#include "fuzz/commands/commands.h"
#include "fuzz/libfuzzer/programs.h"
#include "fuzz/process/child.h"
#include "fuzz/version.h"
#include "graph/torch/settings.h"
#include "targets/builtin/cpp_reproducer.h"
#include "targets/torch/environment.h"
#include "targets/torch/torch_target.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr double patience_seconds = 900;

// It returns what it found, or throws what is missing.
using Probe = std::function<std::string()>;

bool report(std::string_view what, const Probe& probe) {
  std::string text;
  bool found = false;
  try {
    Child child([&](Channel& parent) { parent.send(probe()); });
    const std::optional<Json> answer = child.channel().receive(patience_seconds);
    found = answer.has_value();
    text = answer ? answer->get<std::string>() : "the trial ended early: " + child.end();
  } catch (const std::exception& error) {
    text = error.what();
  }
  std::cout << formatted("{:<9}{:<18}{}\n", found ? "found" : "MISSING", what,
                         one_line(first_line(text)))
            << std::flush;
  return found;
}

// The target must compile a small case, and have a planted difference caught.
TargetFacts proven(const Selection& selection) {
  validate(selection);
  take_gpu(selection);
  const std::unique_ptr<Target> target = make_target(selection);
  TargetFacts facts = target->facts();
  target->prove();
  if (!facts.warnings.empty()) {
    throw InputError(facts.warnings.front());
  }
  return facts;
}

Probe backend_probe(compiler::Backend backend) {
  return [=] {
    proven({.device = backend == compiler::Backend::cuda ? "cuda" : "cpu", .backend = backend});
    return formatted("--backend {}", compiler::backend_names[backend]);
  };
}

std::string probe_reproducers() {
  const std::vector<std::string> command = cpp_build_command();
  for (const std::string& word : command) {
    if (std::error_code ignored; word.starts_with('/') && !fs::exists(word, ignored)) {
      throw InputError(formatted("building one needs {}, which is gone", word));
    }
  }
  return "builds with " + command.front();
}

std::string probe_scratch() {
  constexpr uintmax_t least_bytes = uintmax_t{2} << 30U;
  const ScratchFolder folder;
  const uintmax_t bytes = fs::space(folder.path()).available;
  std::string text = formatted("{:.1f} GiB free in {}", static_cast<double>(bytes) / (1U << 30U),
                               folder.path().parent_path().string());
  if (bytes < least_bytes) {
    throw InputError(text + ", and Inductor's headers and caches may need 2; set TMPDIR");
  }
  return text;
}

}  // namespace

Exit doctor_command(const std::string& python) {
  std::cout << formatted("skew {}, built with LibTorch {}\n", skew_version(), libtorch_version());
  const bool works = report("interpreter", backend_probe(compiler::Backend::interp));
  report("LLVM", backend_probe(compiler::Backend::llvm));
  report("CUDA", backend_probe(compiler::Backend::cuda));
  report("libFuzzer", [] { return sanitized_program("--engine libfuzzer").string(); });
  report("repro.cpp", probe_reproducers);
  report("scratch space", probe_scratch);
  const bool has_python = report("PyTorch", [&] {
    return formatted("{} in {}", proven({.target = "eager", .python = python}).torch_version,
                     python.empty() ? default_python() : python);
  });
  if (has_python) {
    report("Inductor", [&] {
      return formatted("vectorised with {}, built by {}",
                       proven({.target = "inductor", .python = python}).vector_isa,
                       inductor_compiler());
    });
    report("Inductor on CUDA", [&] {
      proven({.target = "inductor", .device = "cuda", .python = python});
      return "--target inductor --device cuda";
    });
  }
  return works && (has_python || python.empty()) ? Exit::fine : Exit::broken;
}

}  // namespace skew

// The programs of bench/programs: how long each takes to compile, in CPU time, and to run, in wall
// time, on the LLVM back end and on Inductor.
#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/json.h"
#include "base/process/scratch_folder.h"
#include "bench/suite/suite.h"
#include "compiler/compiled_function.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/threads.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "reports/store/folder.h"
#include "targets/builtin/builtin_target.h"

namespace skew::bench {
namespace {

compiler::CompiledFunction natively(const Case& test) {
  return {test.graph, compiler::marks_of(test), {.backend = compiler::Backend::llvm}};
}

// The median call's, as in inductor_programs.py.
double seconds_of(benchmark::State& state, int threads, const std::function<void()>& call) {
  set_thread_count(threads);
  call();
  std::vector<double> seconds;
  while (state.KeepRunning()) {
    const auto start = std::chrono::steady_clock::now();
    call();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  set_thread_count(1);
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

// One Python process measures all programs, when the first figure is asked for.
class Inductor {
 public:
  Inductor(Setup setup, std::vector<Case> programs)
      : setup_(std::move(setup)), programs_(std::move(programs)) {}

  double seconds(size_t program, const std::string& what) {
    if (!figures_) {
      const ScratchFolder scratch;
      run_baseline(setup_, "inductor_programs.py", programs_, scratch.path(), {programs_.size()});
      figures_ = Json::parse(read_file(scratch.path() / "seconds"));
    }
    return figures_->at(program).at(what);
  }

 private:
  Setup setup_;
  std::vector<Case> programs_;
  std::optional<Json> figures_;
};

void add_own_sides(const std::string& name, const Case& test) {
  // Compiling cannot be had without the first call, on either side.
  add(formatted("compile/builtin/{}", name), [=](benchmark::State& state) {
    const Scope inputs = make_inputs(test, test.calls.front());
    return cpu_seconds_of(state, [&] { natively(test)(inputs); });
  });
  add_once(formatted("run/verdict/{}", name), [=] {
    BuiltinTarget target({.backend = compiler::Backend::llvm});
    if (check(target, test).verdict != Verdict::pass) {
      throw std::runtime_error("the compiled program does not agree with eager");
    }
    return 0.0;
  });
  for (const int threads : {1, 2}) {
    add(formatted("run/eager/{}/{}", threads, name), [=](benchmark::State& state) {
      const Scope inputs = make_inputs(test, test.calls.front());
      return seconds_of(state, threads, [&] { run_graph(test.graph, inputs); });
    });
    add(formatted("run/builtin/{}/{}", threads, name), [=](benchmark::State& state) {
      const Scope inputs = make_inputs(test, test.calls.front());
      compiler::CompiledFunction function = natively(test);
      return seconds_of(state, threads, [&] { function(inputs); });
    });
  }
}

}  // namespace

void add_programs(const Setup& setup) {
  const std::vector<std::filesystem::path> files = entries_of(SKEW_SOURCE_DIR "/bench/programs");
  const std::vector<Case> programs =
      mapped(files, [](const auto& file) { return load_case(file); });
  const auto inductor = std::make_shared<Inductor>(setup, programs);
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string name = files[i].stem();
    add_own_sides(name, programs[i]);
    add_once("compile/inductor/" + name, [=] { return inductor->seconds(i, "compile"); });
    for (const std::string threads : {"1", "2"}) {
      add_once(formatted("run/inductor/{}/{}", threads, name),
               [=] { return inductor->seconds(i, threads); });
    }
  }
}

}  // namespace skew::bench

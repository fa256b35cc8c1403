// The warm Python process behind the PyTorch targets; python/skew is its other half. It starts
// when first asked, and again after it has crashed, hung or grown too large.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/process/child.h"
#include "oracle/observation.h"
#include "oracle/reach.h"
#include "targets/torch/default_python.h"
#include "targets/torch/exchange.h"
#include "targets/torch/python_error.h"

namespace skew {

class Preloader;

// What becomes of Inductor's C++ kernels.
enum class Kernels : uint8_t { plain, pooled, skipped };

struct WorkerProgram {
  std::string source;
  std::string title;
  uint64_t seed = 0;
  Kernels kernels = Kernels::plain;
  bool is_scalar = false;
  std::optional<uint8_t> poison;  // For eager: what fresh memory holds.
};

// One call as the worker saw it. Its predictions are not yet named.
struct CallReport {
  Observation observation;
  std::vector<std::pair<size_t, size_t>> predicted_results;  // Node and result, for each.
  PythonError error;                                         // Empty if the call returned.
  size_t graphs = 0;  // That Dynamo has compiled for the program so far.
  std::vector<std::string> graph_breaks;
};

// From what python/skew/observe.py writes.
CallReport read_call_report(const Json& json, ByteSpan attached = {});

struct WorkerRun {
  std::vector<std::vector<CallReport>> reports;  // For each program, the calls that finished.
  std::optional<Failure> death;                  // The crash or hang that cut the run short.
  std::optional<size_t> running;                 // The program at that time; none during a build.
  bool was_killed = false;                       // So its death says nothing of the programs.
};

struct InductorFacts {
  std::string vector_isa;
  bool vectorised = false;
  bool can_pool = false;
  std::string cxx;
};

class Worker : public Exchange {
 public:
  // With `share_work`, the process remembers more of its algebra from case to case. It runs
  // `prelude` first.
  Worker(std::string python, std::filesystem::path scratch, bool share_work,
         std::string prelude = "");

  // All throw an InputError if the Python is missing or has no PyTorch 2.10 or later.
  const std::string& torch_version();
  // Throws an InputError unless torch.compile would take it.
  void require_backend(const std::string& name);
  // Their versions, or an InputError that says how to install them for that target.
  std::map<std::string, std::string> require_packages(const std::string& target,
                                                      const std::vector<std::string>& names);
  // Throws an InputError that says whether CUDA or the GPU is missing.
  void require_gpu();
  // Before a case on the GPU, and after a call has lost its context.
  void open_context();
  void renew_context();

  // Pays Inductor's one-time costs, so that no case's time limit has to.
  const InductorFacts& warm_up_inductor();
  void warm_up_dynamo();
  // Before a case on the CPU, so that the worker can still be forked after it.
  void hide_gpus();

  // A second process of the same Python, which starts when first asked for.
  Preloader& preloader();

  // For a request that runs none of the user's code.
  Json ask(const Json& request);

  // The time limit holds for each call.
  WorkerRun run_eager(const WorkerProgram& program, double timeout_seconds);
  WorkerRun run_compiled(std::span<const WorkerProgram> programs, double timeout_seconds);

  // Begins an exchange, for targets/script/. Its output counts from here.
  void begin(const Json& request);
  void tell(const Json& request) override;
  std::optional<Json> hear(double timeout_seconds) override;
  ByteSpan attached() const override;
  Failure abandon() override;
  std::string output() const override;
  bool is_inductor_warm();

  // From now on, PyTorch leaves out these passes, lowerings and decompositions, named as in
  // python/skew/switches.py. It adds each one that it comes to, on or off, to `log`.
  void switch_off(const std::vector<std::string>& switches, const std::filesystem::path& log);
  void switch_all_on() noexcept;

  // From the first call on, this process and its successors follow the compiler's coverage. Throws
  // an InputError if the Python is too old for that.
  ReachNews take_reach();

  // Runs then throw Interrupted. Starting up does not: it fills caches that outlive the process.
  void interrupt_when(std::function<bool()> stop) { stop_ = std::move(stop); }

  // Replaces the process before its next use if it has leaked much.
  void retire_if_bloated();
  void retire() override { session_.reset(); }

 private:
  struct Session;
  Session& session();
  // Those that a new process must hear too.
  void repeat_requests();
  WorkerRun collect(const Json& request, size_t programs, double timeout_seconds);

  std::string python_;
  std::filesystem::path scratch_;
  bool share_work_;
  std::string prelude_;
  std::function<bool()> stop_;
  Json switches_;  // The request.
  bool follows_coverage_ = false;
  std::shared_ptr<Session> session_;
  std::shared_ptr<Preloader> preloader_;
};

}  // namespace skew

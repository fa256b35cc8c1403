// The warm Python process behind the PyTorch targets; skew_worker/ is its other half. It starts
// when first asked, and again after it has crashed, hung or grown too large.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oracle/observation.h"
#include "targets/torch/process.h"
#include "targets/torch/python_error.h"

namespace skew {

// The Python whose PyTorch skew was built with or, on a machine that lacks it, `python3`.
std::string default_python();

// What becomes of Inductor's C++ kernels.
enum class Kernels : uint8_t { plain, pooled, skipped };

struct WorkerProgram {
  std::string source;
  uint64_t seed = 0;
  Kernels kernels = Kernels::plain;
};

// One call as the worker saw it. Its predictions are not yet named.
struct CallReport {
  Observation observation;
  std::vector<std::pair<size_t, size_t>> predicted_results;  // Node and result, for each.
  PythonError error;                                         // Empty if the call returned.
  size_t graphs = 0;  // That Dynamo has compiled for the program so far.
  std::vector<std::string> graph_breaks;
};

// From the JSON of skew_worker.observe.
CallReport read_call_report(std::string_view json);

struct WorkerRun {
  std::vector<std::vector<CallReport>> reports;  // For each program, the calls that finished.
  std::optional<Failure> death;                  // The crash or hang that cut the run short.
  std::optional<size_t> running;                 // The program at that time; none during a build.
};

struct InductorFacts {
  std::string vector_isa;
  bool vectorised = false;
  bool can_pool = false;
};

class Worker {
 public:
  // With `share_work`, the process remembers more of its algebra from case to case.
  Worker(std::string python, std::filesystem::path scratch, bool share_work);

  // All throw an InputError if the Python is missing or has no PyTorch 2.10 or later.
  const std::string& torch_version();
  // Throws an InputError unless torch.compile would take it.
  void require_backend(const std::string& name);
  // Pays Inductor's one-time costs, so that no case's time limit has to.
  const InductorFacts& warm_up_inductor();

  // The time limit holds for each call.
  WorkerRun run_eager(const WorkerProgram& program, Seconds timeout);
  WorkerRun run_compiled(std::span<const WorkerProgram> programs, Seconds timeout);

  // An exchange of many lines, for targets/script/. `hear` gives nothing if the process died or the
  // time ran out, and `abandon` then ends it and says which.
  void begin(const std::string& request);
  void tell(const std::string& line);
  std::optional<std::string> hear(Seconds timeout);
  Failure abandon();
  // The end of what the process has printed since `begin`.
  std::string output() const;
  bool is_inductor_warm();

  // From now on, PyTorch leaves out these passes, lowerings and decompositions, named as in
  // skew_worker/switches.py. It adds each one that it comes to, on or off, to `log`.
  void switch_off(const std::vector<std::string>& switches, const std::filesystem::path& log);

  // Runs then throw Interrupted. Starting up does not: it fills caches that outlive the process.
  void interrupt_when(std::function<bool()> stop) { stop_ = std::move(stop); }

  // Replaces the process before its next use if it has leaked much.
  void retire_if_bloated();
  void retire() { session_.reset(); }

 private:
  struct Session;
  Session& session();
  WorkerRun collect(const std::string& request, size_t programs, Seconds timeout);

  std::string python_;
  std::filesystem::path scratch_;
  bool share_work_;
  std::function<bool()> stop_;
  std::string switches_;  // The request, which a new process must hear too.
  std::shared_ptr<Session> session_;
};

}  // namespace skew

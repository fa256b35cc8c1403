// One run of a user's script in the worker, which halts at each call of a compiled function.
// skew_worker/intercept.py is the other half.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "targets/script/trace.h"
#include "targets/torch/worker.h"

namespace skew {

struct Script {
  std::filesystem::path path;
  std::vector<std::string> arguments;
};

struct RunSettings {
  std::string backend;   // In place of each one that the script names, unless empty.
  Options options;       // In place of the script's own; None restores Inductor's default.
  bool compiles = true;  // Else the calls that are not asked about run eagerly.
  bool backward = false;
  bool gpu = false;  // Else the script sees none.
  Seconds timeout{120};
};

struct ScriptCall {
  size_t function = 0;  // Counts the uses of torch.compile.
  size_t line = 0;      // Of that use.
  std::string backend;
  bool own_backend = false;  // The script defines or registers it.
  std::vector<std::string> inputs;
  Options options;
  Dynamism dynamism = Dynamism::automatic;
  bool grad = true;
  std::vector<std::string> notes;  // On settings that a case cannot hold.
};

// What all observations of one call must hold, so that they can be compared.
struct Watch {
  std::vector<size_t> written;  // Other inputs come without bytes, unless this side writes to them.
  std::optional<std::vector<std::string>> kept;  // The attributes and globals that the call sets.
};

struct Sighting {
  CallReport report;
  std::optional<Failure> death;
  std::vector<std::string> outputs;  // Their names.
  Watch watch;
  std::vector<std::string> drew;  // "torch" and "numpy", if their random state moved.
  size_t unobserved = 0;          // Outputs that are not plain tensors.
  bool in_backward = false;       // Where the error arose.
};

struct Variant {
  // float64; jitter, snap or differentiable, as in oracle/judge/variants.h; or inputs, which
  // disturbs those alone.
  std::string kind;
  uint64_t seed = 0;
};

struct ScriptEnding {
  std::string again;  // It must be rerun with "inductor" warm, or with "backward".
  std::string error;  // "Type: message", if it raised, died or exited with a complaint.
  size_t line = 0;
  std::string missing_package;
  std::string output;
  size_t functions = 0;
  size_t unchecked_calls = 0;
};

class ScriptRun {
 public:
  ScriptRun(Worker& worker, const Script& script, RunSettings settings);
  ScriptRun(const ScriptRun&) = delete;
  ScriptRun& operator=(const ScriptRun&) = delete;
  ~ScriptRun();

  // Lets the script go on. Nothing once it has ended.
  std::optional<ScriptCall> next_call();
  const ScriptEnding& ending() const { return ending_; }

  // All start from the state before the call. `compiled` may be asked once, and its result is what
  // the script goes on with.
  Sighting eager(const Watch& watch, const std::optional<Variant>& variant = std::nullopt);
  Sighting compiled(const Watch& watch);
  Trace trace(Tracing way, int64_t most_elements);
  // A Python module that defines the call's backend as `backend`; empty if none can be made.
  std::string backend_source();

 private:
  enum class State : uint8_t { running, halted, over };

  // The reply; or, if whatever should have given it is dead, nothing.
  std::optional<std::string> ask(const nlohmann::json& request);
  std::optional<std::string> hear();
  Sighting observe(nlohmann::json request, const Watch& watch);

  Worker& worker_;
  RunSettings settings_;
  State state_ = State::running;
  Failure death_;
  ScriptEnding ending_;
  bool grad_ = true;
};

}  // namespace skew

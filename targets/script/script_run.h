// One run of a user's script in the worker, which halts at each call of a compiled function.
// python/skew/scripts/halt.py is the other half.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracle/oracle.h"
#include "targets/script/trace.h"
#include "targets/torch/worker.h"

namespace skew {

// Beyond these, calls go unchecked. Each replica runs the script again up to its call.
inline constexpr size_t most_checked_calls = 2000;
inline constexpr size_t most_checked_calls_with_replicas = 32;

struct UserScript {
  std::filesystem::path path;
  std::vector<std::string> arguments;
};

// One use of PyTorch in an eager call; see python/skew/scripts/steps.py.
struct Step {
  std::string name;
  std::string kind;  // The same for steps that differ only in their data.
  Place place;
};

// Some steps of one call, on the values that they really get.
struct Piece {
  size_t function = 0;
  size_t call = 0;
  std::vector<size_t> steps;  // With none, the run only lists them in its ending.
  bool apart = false;         // They do not get each other's results.
};

struct RunSettings {
  std::string backend;         // In place of each one that the script names, unless empty.
  Options options;             // In place of the script's own; None restores Inductor's default.
  bool compiles = true;        // Else the calls that are not asked about run eagerly.
  bool halts = true;           // Else it runs to its end as it would alone.
  bool lenient = false;        // It goes on after its own assertions.
  bool eager_numbers = false;  // Compiled code draws its random numbers as eager does.
  // The functions whose results it differentiates, each with the autocast under which it does.
  std::map<size_t, std::string> backward;
  // Until one is known, a script that names a backward pass is taken to make it outside autocast.
  bool presumes_backward = false;
  // Eager runs in the script's own process and is undone, which may end in a Need for replicas.
  bool in_place = false;
  bool gpu = false;        // Else the script sees none.
  bool offer_gpu = false;  // It is to start again if it names one.
  double timeout_seconds = 120;
  // The script runs eagerly up to that call, calls the piece in its place, and ends.
  std::optional<Piece> piece;
  // If it is named, this file lists what the script may overwrite and start once it is edited.
  std::filesystem::path ledger;
  bool is_edited = false;
  // Hears how many calls have been checked, and the gravest outcome among them.
  std::function<void(size_t calls, const Outcome& so_far)> on_progress;
};

struct ScriptCall {
  size_t function = 0;  // Counts the uses of torch.compile.
  size_t line = 0;      // Of that use.
  std::string backend;
  bool own_backend = false;    // The script defines or registers it.
  bool ahead_of_time = false;  // It is of torch.export or AOTInductor.
  bool may_decline = false;    // An error of the compiled side may be its way of turning it down.
  std::string source;          // Where the function is defined.
  std::vector<std::string> inputs;
  Options options;
  Dynamism dynamism = Dynamism::automatic;
  bool grad = true;
  std::vector<std::string> notes;  // On settings that a case cannot hold.
};

// What all observations of one call must hold, so that they can be compared.
struct Watch {
  std::vector<size_t> written;    // Other inputs come without bytes.
  std::vector<size_t> graded;     // The inputs whose `grad` the call changes.
  std::vector<std::string> kept;  // The attributes, items, closures and globals that it sets.

  bool operator==(const Watch&) const = default;
};

// What a noisy run has seen of the call's operators.
struct Survey {
  bool jumps = true;
  bool kinks = true;  // In a backward pass, if the run made one.
  DType coarsest = DType::float64;
};

struct Sighting {
  CallReport report;
  std::optional<Failure> death;
  std::vector<std::string> outputs;  // Their names.
  size_t traceable = 0;              // How many of them, from the first, a trace has too.
  Watch watch;                       // What was asked for, and whatever else this side changed.
  std::vector<std::string> unchecked;
  // Those of `watch.kept` that the script's own code also sets while it is being compiled.
  std::vector<std::string> set_in_compiling;
  // The random state moved. The `draws` and `float64` variants tell of any operator that draws.
  bool drew = false;
  bool drew_in_numpy = false;
  std::string random_state;  // A digest, after the call.
  bool inductor = false;     // It has compiled something for the script.
  bool raced = false;        // Another of the script's threads ran meanwhile.
  bool in_backward = false;  // Where the error arose.
  std::optional<Survey> survey;
};

struct Variant {
  enum class Kind : uint8_t {
    draws,  // It keeps the random numbers for `float64`.
    float64,
    poisoned,
    jitter,  // This and the next two are the kinds of Noise.
    snap,
    differentiable,
    inputs,     // Noise on those alone.
    compiling,  // The script's own code is told that it is being compiled.
  };
  Kind kind = Kind::float64;
  uint64_t seed = 0;
};

// What a script itself finds wrong: an exception, an exit code, a failed assertion or test.
struct Complaint {
  PythonError error;
  std::string place;  // The test or thread, unless it is the script as a whole.
  size_t line = 0;
  bool stops = true;
  bool is_assertion = false;
  bool is_exit = false;
  std::string missing_package;
};

// What a script turns out to need, so that it has to start again.
struct Need {
  bool inductor = false;  // Warm.
  bool gpu = false;
  bool replicas = false;                                   // A run in place could not be undone.
  std::optional<std::pair<size_t, std::string>> backward;  // An entry for RunSettings.
};

struct ScriptEnding {
  std::optional<Need> need;
  std::string death;  // How it died or hung between calls, if it did.
  bool hung = false;
  std::vector<Complaint> complaints;
  std::vector<std::string> unchecked;
  std::string output;
  size_t functions = 0;
  size_t calls = 0;
  std::vector<Step> steps;
};

class ScriptRun {
 public:
  ScriptRun(Worker& worker, const UserScript& script, RunSettings settings);
  // Of code that is running already.
  ScriptRun(Exchange& python, RunSettings settings)
      : worker_(python), settings_(std::move(settings)) {}
  ScriptRun(const ScriptRun&) = delete;
  ScriptRun& operator=(const ScriptRun&) = delete;
  ~ScriptRun();

  // Lets the script go on. Nothing once it has ended.
  std::optional<ScriptCall> next_call();
  // Lets it go on, and hears no more of it.
  void release();
  const ScriptEnding& ending() const { return ending_; }
  // With each backward pass that the script has made as expected.
  const RunSettings& settings() const { return settings_; }
  // Whether calls are checked with a backward pass, though the script has yet to make one.
  bool is_presuming() const { return presumes_ && settings_.backward.empty(); }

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
  std::optional<Json> ask(const Json& request);
  std::optional<Json> hear();
  void take_ending(const Json& message);
  Sighting observe(Json request, const Watch& watch);

  Exchange& worker_;
  RunSettings settings_;
  State state_ = State::running;
  Failure death_;
  ScriptEnding ending_;
  bool presumes_ = false;
  bool grad_ = true;
  size_t function_ = 0;
};

}  // namespace skew

// All that campaigns, triage and reports know of a kind of target.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph/case/options.h"
#include "graph/print/python_library.h"
#include "oracle/contract.h"
#include "oracle/oracle.h"
#include "oracle/origin.h"
#include "oracle/reach.h"

namespace skew {

struct Selection;

enum class Scrutiny : uint8_t {
  full,
  scalar,  // Kernels for a CPU use no vector instructions, which halves the time of a check.
  // Kernels are neither built nor run, unless a size depends on them, and eager's values stand in
  // for theirs. It still shows what the compiler decides: errors, layouts and aliasing.
  layouts,
};

// The least that may show such a failure.
Scrutiny scrutiny_for(const Outcome& outcome);

// Both are ways to save time, which a target may ignore.
struct Start {
  const Target* beside = nullptr;  // One whose worker it may share.
  Scrutiny scrutiny = Scrutiny::full;
};

// A failing case or script, to be checked again with parts of the compiler off.
struct Trial {
  // How far to look for cures. Each includes those before it.
  enum class Depth : uint8_t {
    rewrites,  // Passes and decompositions.
    lowerings,
    options,
  };

  // None as an option's value restores the default.
  std::function<Outcome(const Options& changes)> check;
  Options options;               // Its own.
  const Target* host = nullptr;  // In whose worker it is checked, if the target has one.
  Depth depth = Depth::options;
  const Case* test = nullptr;  // Unless it is a script.
};

struct Reproducer {
  std::string file_name;
  std::string text;
};

// What a script in Python holds beside the case.
struct Trimmings {
  // It sets all that the worker does, where it would else set what the case is likely to need.
  bool is_careful = false;
  // Without them it may compile to scalar code, which takes a quarter of the time.
  bool vectors = false;
  bool is_a_test = false;  // So it has no command line.
};

struct FreshRun {
  int exit_code = 0;  // Negative for a signal or a time-out.
  std::string output;
};

// How a reproducer in Python compiles a case, and is run as a maintainer would: in a fresh process,
// with empty caches.
struct PythonWay {
  // Its statements define `compiled`.
  std::function<PythonScript(const Selection&, const Case&, const TargetFacts&, const Trimmings&)>
      print;
  std::function<FreshRun(const Selection&, const Target& host, const std::string& script,
                         bool compiles, bool vectors)>
      run;
  // The shell's words that run a script, before its name.
  std::function<std::string(const Selection&)> command;
  // What a bug tracker asks to be told of the installation in which that target has its worker.
  std::function<std::string(const Target&)> environment;
};

// Only `name` and `start` are needed, and `python` for one that has a worker. Whatever else is null
// or empty, the target goes without.
struct Descriptor {
  std::string name;
  std::function<std::unique_ptr<Target>(const Selection&, const Start&)> start;
  Contract contract;

  // Compiled code runs in a Python that the target starts, times and replaces. Otherwise it runs in
  // the caller's process, which a crash takes along.
  bool has_worker = false;
  double timeout_seconds = 20;
  bool builds_kernels = false;  // So its checks take seconds, and fewer without them or in a batch.
  bool runs_scripts = false;    // Otherwise it gets a script's trace.
  // It is skew's own code, so it takes --backend, --fault, --sanitize and libFuzzer.
  bool is_instrumented = false;
  bool is_listed = true;  // Otherwise it is only a screen.
  // The back ends that a selection covers, the cheapest first. Throws an InputError for one that
  // cannot be used.
  std::function<std::vector<std::string>(const Selection&)> backends;

  // For the generator.
  std::function<double(const Operator&)> weight_of;
  // A factor on the share of cases with huge sizes, for a target whose other cases are very quick.
  double share_of_huge = 1;
  std::function<std::vector<OptionRange>(const Selection&)> options;
  // Cheap targets whose failures on single operators are worth trying on this one.
  std::vector<std::string> screens;
  std::string program_screen;  // A cheap first part of it, for cases with regions or state.
  // The first call has the target follow its compiler's coverage, or throws an InputError.
  std::function<ReachNews(Target&)> take_reach;

  // For blame: targets that each do a first part of its work, the shortest first.
  std::vector<std::string> earlier_stages;
  // As an earlier stage, it does the rest of the work with code of its own, and so fails otherwise.
  bool is_witness = false;
  std::function<std::vector<Cure>(const Trial&)> find_cures;
  // For a case: the one cure that is narrow enough for all that it mends to count as one bug.
  std::function<std::optional<Cure>(const Trial&)> find_cause;
  // The first of these that mends it.
  std::function<std::optional<Cure>(const Trial&, const std::vector<Cure>&)> cure_among;

  PythonWay python;
  std::function<Reproducer(const Selection&, const Case&)> own_reproducer;
  // By name, the files with which a runtime runs the case's last call without PyTorch.
  std::function<std::map<std::string, std::string>(const Selection&, const Target& host,
                                                   const Case&)>
      model_files;
};

}  // namespace skew

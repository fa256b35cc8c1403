// The user's choice of what to test, and all that depends on which kind of target that is.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/settings.h"
#include "oracle/target.h"

namespace skew {

struct Selection {
  std::string target = "builtin";
  std::string device = "cpu";
  std::optional<compiler::Backend> backend;  // All that were built, if none is named.
  std::vector<std::string> faults;
  std::string python;  // Empty for the one whose PyTorch skew was built with.
  std::optional<double> timeout_seconds;
  std::vector<int> gpus;  // By CUDA's numbers. The first one, if none is named.

  // From the command line. Inert ones join each case; the target itself holds the others.
  Options options;

  bool is_own = false;  // The target comes with a program that is built on skew.

  bool is_builtin() const { return target == "builtin"; }
  // The others run inside skew's own worker process.
  bool is_pytorch() const { return !is_builtin() && !is_own; }
  bool uses_gpu() const { return device == "cuda"; }
  // What counts as a hang, for one side of one case.
  double timeout() const { return timeout_seconds.value_or(is_pytorch() || uses_gpu() ? 120 : 20); }
  // How long to wait for a process that uses the target. A PyTorch target times its own worker, and
  // may be busy with a whole batch.
  double patience() const { return is_pytorch() ? 3600 + (100 * timeout()) : timeout(); }
};

// Takes "cpu", "cuda", or "cuda:0,2" to name GPUs. Throws an InputError for anything else.
void select_device(Selection& selection, std::string_view text);

// Throws an InputError for a name that is unknown, or a part that was not built.
void validate(const Selection& selection);

// If the selection uses a GPU: gives this process and its children that of job `job`, and the job's
// share of its memory. A process calls it before it runs any operator.
void take_gpu(const Selection& selection, size_t job = 0, size_t jobs = 1);

// A selection that uses a GPU moves every case there. It also adds its inert options.
Case on_selected_device(const Selection& selection, Case test);

// One selection for each back end that it covers, the cheapest first.
std::vector<Selection> with_each_backend(const Selection& selection);

std::unique_ptr<Target> make_target(const Selection& selection);
compiler::Settings builtin_settings(const Selection& selection);

// The flags that select it again, each after a space.
std::string flags_of(const Selection& selection);

std::vector<std::string> target_names();

}  // namespace skew

// The user's choice of what to test, and the table of targets that it is made from.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "targets/descriptor.h"

namespace skew {

inline constexpr const char* default_target = "builtin";
inline constexpr const char* default_python_target = "inductor";

// Python that runs in a target's worker before anything is compiled there.
struct Prelude {
  std::string file_name;
  std::string source;
};

struct ContractFile {
  std::string file_name;
  std::string text;
};

struct Selection {
  // For a script, an empty name stands for the backends that it names itself.
  std::string target = default_target;
  std::string device = "cpu";
  std::string backend;  // All that were built, if none is named.
  std::vector<std::string> faults;
  std::string python;  // Empty for the one whose PyTorch skew was built with.
  std::optional<double> timeout_seconds;
  std::vector<int> gpus;  // By CUDA's numbers. The first one, if none is named.
  // From the command line. Inert ones join each case; the target itself holds the others.
  Options options;
  Prelude prelude;
  std::shared_ptr<const Descriptor> own;  // For a target of a program that is built on skew.
  ContractFile contract_file;             // `apply_contract` makes `own` of it.

  const Descriptor& descriptor() const;
  const Contract& contract() const { return descriptor().contract; }
  std::unique_ptr<Target> start(const Start& how = {}) const;
  // The same choices for another target.
  Selection on(const std::string& other) const;

  bool uses_gpu() const { return device == "cuda"; }
  // What counts as a hang, for one side of one case.
  double timeout() const;
  // How long to wait for a process that uses the target. One with a worker times that itself, and
  // may be busy with a whole batch.
  double patience() const;
};

// Each throws an InputError for a name or value that is unknown. A device is "cpu", "cuda", or
// "cuda:0,2" to name GPUs.
void select_device(Selection& selection, std::string_view text);
void select_backend(Selection& selection, std::string_view name);
void plant_fault(Selection& selection, std::string_view name);
void check_option(const std::string& name, const Value& value);
void apply_contract(Selection& selection);
// Also for flags that do not go together, and a part that was not built.
void validate(const Selection& selection);

bool is_backend(std::string_view name);

// If the selection uses a GPU: gives this process and its children that of job `job`, and the job's
// share of its memory. A process calls it before it runs any operator.
void take_gpu(const Selection& selection, size_t job = 0, size_t jobs = 1);

// A selection that uses a GPU moves every case there. It also adds its inert options, and the
// precision of its contract.
Case on_selected_device(const Selection& selection, Case test);

// One selection for each back end that it covers, the cheapest first.
std::vector<Selection> with_each_backend(const Selection& selection);

// The flags that select it again, each after a space.
std::string flags_of(const Selection& selection);

std::vector<std::string> target_names();

}  // namespace skew

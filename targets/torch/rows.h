// The table of PyTorch's targets. A new one is a row here, and unless it is a backend of
// torch.compile, an adapter in python/skew/adapters.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "targets/descriptor.h"
#include "targets/torch/python_error.h"

namespace skew {

struct TorchRow {
  // What `bisect` can switch off.
  enum class Switches : uint8_t { none, decompositions, inductor };

  std::string name;
  std::string stage;         // That is blamed for a silent difference, if not its name.
  std::string_view adapter;  // The text of a Python file that defines a function of that name.
  std::vector<std::string> earlier_stages{"eager"};
  Contract contract{.language = Language::python, .takes_gradients = true};
  Randomness::Source draws = Randomness::Source::unknown;
  Switches switches = Switches::none;
  std::vector<std::string> screens;
  std::string program_screen;
  bool uses_torch_compile = true;
  bool is_listed = true;
  // It exports each call's program, so it is told which sizes vary, and shares no work.
  bool exports = false;
  std::vector<Declining> declining;

  // For a runtime. adapters/exporting.py says what a loader is.
  std::string loader;
  Options options;                    // That its loader gets, unless a case has others.
  std::vector<std::string> packages;  // That must be installed.
  bool is_witness = false;
  std::function<std::optional<Cure>(const Trial&)> find_cure;
  std::string saver;              // A loader that writes the model and its data to `folder`,
  std::string_view model_script;  // and a script that runs those.

  bool uses_inductor() const { return switches == Switches::inductor; }
};

// The row as a runtime's, with the modest contract that those start from.
TorchRow through_export(TorchRow row, std::string loader);

std::span<const TorchRow> torch_rows();

// Any other name is that of a backend, or `package.module:callable`, and gets a modest contract.
TorchRow torch_row(const std::string& name);

Descriptor describe(const TorchRow& row);

}  // namespace skew

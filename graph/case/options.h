// Which options a case file may hold. Cases come from strangers' bug reports, and Inductor has
// settings that name programs, paths and source text; only the command line may set those.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// The share of its activations that a forward pass may save. The others are computed again.
inline constexpr const char* budget_option = "functorch.activation_memory_budget";
// The kernel that `scaled_dot_product_attention` prefers, in eager too.
inline constexpr const char* attention_option = "attention.backend";
// Parameters are then constants, in calls without grad.
inline constexpr const char* freezing_option = "inductor.freezing";

// How `user_kernel` is written in Triton: each word names a file of python/skew/printed.
inline constexpr const char* user_kernel_option = "triton.user_kernel";

// An option that campaigns vary. It is not allowed to change a result.
struct OptionRange {
  // The cases to which it matters. Many of them have it, whatever its chance.
  enum class Occasion : uint8_t {
    none,
    huge_sizes,
    weights,  // Of a model that is not trained. No other case has it.
    // These are for a GPU's own profile.
    products,  // Of matrices.
    attention,
    reductions,  // Several, which may share a kernel.
    unbacked_sizes,
    repeats,  // Any, whose calls are then made several times.
  };

  std::string name;  // As a case spells it.
  Values values;     // None is the default.
  int chance = 25;   // In percent of the cases that have options.
  Occasion occasion = Occasion::none;
  Options companions;  // That are set with it.
};

// The options that start with it are keywords of a runtime's loader.
inline constexpr std::string_view runtime_prefix = "runtime.";

bool is_frozen(const Options& options);

// Whether skew hands it to nothing that could start a program, touch a file of its choice or
// become source code.
bool is_inert(const std::string& name, const Value& value);

// Throws an InputError that says why a case file cannot hold it, if it cannot.
void check_case_option(const std::string& name, const Value& value);

Options inert_among(Options options);
Options active_among(Options options);  // The others.

// The case with these in place of its own of the same names.
Case with_options(Case test, const Options& options);

// As `--option` takes it: NAME=VALUE.
std::string option_assignment(const std::string& name, const Value& value);

}  // namespace skew

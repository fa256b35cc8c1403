// What decides how the built-in compiler works, apart from the graph.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/faults.h"
#include "graph/case/case.h"

namespace skew::compiler {

enum class Backend : uint8_t { interp, llvm };
inline constexpr auto backend_names = names_of<Backend>("back end", "interp", "llvm");

bool is_built(Backend backend);

struct Settings {
  Backend backend = Backend::interp;
  Faults faults;
  // The options. docs/compiler.md says what each does.
  bool functionalize = true;
  bool decompose = true;
  bool predict_layouts = true;
  bool pad_matmuls = true;
  bool split_pieces = true;
  bool eliminate_repeats = true;
  bool fuse = true;
  bool simplify = true;
  bool reinplace = true;
  bool merge_loops = true;
  bool tile_reductions = false;
  int64_t vector_width = 0;
  bool autotune = false;
  bool combo_kernels = false;
  bool reuse_buffers = true;
  // Gets the IR after each pass, and a word on each node that is left to LibTorch.
  std::function<void(std::string_view heading, std::string_view text)> dump;
};

// Takes the options that start with "builtin.". Throws an InputError for an unknown or ill-typed
// one.
void apply_options(const Options& options, Settings& settings);

// Each option with the values that differ from its default.
std::vector<std::pair<std::string, Values>> option_choices();

}  // namespace skew::compiler

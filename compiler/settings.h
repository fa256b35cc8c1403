// What decides how the built-in compiler works, apart from the graph.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/faults.h"
#include "graph/case/case.h"

namespace skew::compiler {

namespace cuda {
class KernelCache;
}

enum class Backend : uint8_t { interp, llvm, cuda };
inline constexpr auto backend_names = names_of<Backend>("back end", "interp", "llvm", "cuda");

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
  bool reorder_reductions = true;
  int64_t split_reductions = 0;
  // For finding a failure's cause: how many steps of the pipeline may change the program, and the
  // names of operators and of other parts to do without, with spaces between them.
  int64_t most_passes = 1024;
  std::string without;
  // New memory often still holds eager's results, which would hide a kernel that stores too little.
  // The interpreter's is always poisoned.
  bool poisons_memory = false;
  // The CUDA back end only tells the cache which kernels it would launch, and the interpreter runs
  // in their place, on the CPU.
  bool rehearses = false;
  // If null, each compilation on the CUDA back end has a cache of its own.
  std::shared_ptr<cuda::KernelCache> kernels;
  // Gets the IR after each pass, and a word on each node that is left to LibTorch.
  std::function<void(std::string_view heading, std::string_view text)> dump;

  bool uses_gpu() const { return backend == Backend::cuda && !rehearses; }
  bool goes_without(std::string_view part) const;
};

// What `without` may name beside operators, which then run on LibTorch.
namespace parts {
inline constexpr std::string_view loose_aliasing =
    "loose-aliasing";  // Of inputs that are only read.
inline constexpr std::string_view code_reuse = "code-reuse";
inline constexpr std::string_view extrema = "extrema";
inline constexpr std::string_view promotion = "promotion";
inline constexpr std::string_view control = "control";  // Each call is unrolled instead.
}  // namespace parts

// An in-place twin goes by its operator's name.
std::string_view lowering_name(const Operator& op);

// Takes the options that start with "builtin.". Throws an InputError for an unknown or ill-typed
// one.
void apply_options(const Options& options, Settings& settings);

// Each option with the values that differ from its default.
std::vector<std::pair<std::string, Values>> option_choices();
// The same for those that only the CUDA back end reads.
std::vector<std::pair<std::string, Values>> cuda_option_choices();

}  // namespace skew::compiler

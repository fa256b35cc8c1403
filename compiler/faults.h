// Bugs that can be planted in the compiler, to prove that the fuzzer finds them. Each breaks its
// mechanism at the one line that tests for it; search for `Fault::`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/names.h"

namespace skew::compiler {

// The first nine are modelled on five bugs that were reported against Inductor. The last six
// each need six to eight conditions at once, as a compiler's special cases do.
enum class Fault : uint8_t {
  clone_unit_dim,
  piece_stale_strides,
  reshape_guards_unbacked,
  check_in_wrong_piece,
  fft_contiguous_strides,
  hint_one_sided,
  hint_not_transitive,
  hint_symbols_only,
  combo_block_names,
  vector_tail,
  reduction_identity,
  buffer_reused_early,
  read_fused_past_write,
  reinplace_shifted_read,
  lost_write_back,
  inputs_assumed_disjoint,
  lost_storage_offset,
  floor_as_trunc,
  remainder_sign,
  missing_guard,
  dropped_check,
  negative_index,
  wrong_promotion,
  nan_in_max,
  output_aliases_input,
  cse_ignores_constants,
  times_zero,
  attention_contiguous_strides,
  branch_not_guarded,
  loop_tested_late,
  scan_stacks_by_turn,
  narrow_accumulator,
  deep_flip,
  deep_deviation,
  deep_triangle,
  deep_cat,
  deep_alpha,
  deep_gather,
};

inline constexpr auto fault_names = names_of<Fault>(
    "fault", "clone-unit-dim", "piece-stale-strides", "reshape-guards-unbacked",
    "check-in-wrong-piece", "fft-contiguous-strides", "hint-one-sided", "hint-not-transitive",
    "hint-symbols-only", "combo-block-names", "vector-tail", "reduction-identity",
    "buffer-reused-early", "read-fused-past-write", "reinplace-shifted-read", "lost-write-back",
    "inputs-assumed-disjoint", "lost-storage-offset", "floor-as-trunc", "remainder-sign",
    "missing-guard", "dropped-check", "negative-index", "wrong-promotion", "nan-in-max",
    "output-aliases-input", "cse-ignores-constants", "times-zero", "attention-contiguous-strides",
    "branch-not-guarded", "loop-tested-late", "scan-stacks-by-turn", "narrow-accumulator",
    "deep-flip", "deep-deviation", "deep-triangle", "deep-cat", "deep-alpha", "deep-gather");

inline constexpr std::array<std::string_view, fault_names.names.size()> fault_descriptions{
    "a stride-preserving clone counts the symbolic stride of a size-1 dimension",
    "a piece is compiled for the strides from before a matmul was padded",
    "a reshape guards on an unbacked size",
    "a deferred check stays in a piece that is not handed its symbols",
    "an FFT's result is predicted to be contiguous",
    "size hints miss an equality whose symbol stands on the right",
    "size hints lose the first of two equalities in a chain",
    "size hints miss an equality with no bare symbol on either side",
    "a combo kernel names its reduction blocks by part alone",
    "the partial last block of a loop is not run",
    "a maximum over a dimension starts from zero",
    "a buffer is handed on before its last reader has run",
    "re-inplacing runs before fusion, which then moves reads past writes",
    "a kernel writes in place though it reads other elements of its target",
    "an input's new content is not copied back",
    "code for inputs that share no memory is used for inputs that do",
    "as_strided without an offset starts at 0, not at its argument's offset",
    "integer floor division rounds towards zero",
    "a remainder takes the sign of its dividend",
    "code for sizes of 2 and more is used for 0 and 1",
    "runtime checks on unbacked sizes are assumed and never made",
    "a negative index is not counted from the end",
    "a 0-d tensor promotes as strongly as any other",
    "the maximum of a number and NaN is the number",
    "a plain copy is left out even where it is an output",
    "kernels that differ only in their constants are taken for one",
    "a float times zero is folded to zero, even if it is infinite or NaN",
    "fused attention's result is predicted to be contiguous",
    "a branch keeps the decision that it was compiled with",
    "a while loop takes its first turn before it tests its condition",
    "a reversed scan stacks its rows in the order in which it made them",
    "a sum of float32 is kept in float32, however long it is",
    "a flip of several dimensions misses one, in a strided view of integers, if loops stay apart",
    "a tiled std ignores its correction over several kept dimensions of a strided half type",
    "tril below the diagonal keeps a row too many, in a dynamic batch of integers with an offset",
    "cat reverses three parts of mixed dtypes that it joins inside, if no buffer is reused",
    "a subtraction that is not simplified loses its alpha, on a strided tensor of another kind",
    "a vectorised gather along the first of three dimensions reads row 0 of float64 with an offset",
};

class Faults {
 public:
  void plant(Fault fault) { bits_ |= bit(fault); }
  bool operator[](Fault fault) const { return (bits_ & bit(fault)) != 0; }

 private:
  static uint64_t bit(Fault fault) { return uint64_t{1} << static_cast<unsigned>(fault); }
  uint64_t bits_ = 0;
};

}  // namespace skew::compiler

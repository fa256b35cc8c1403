// Bugs that can be planted in the compiler, to prove that the fuzzer finds them. Each breaks its
// mechanism at the one line that tests for it; search for `Fault::`.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "graph/support/names.h"

namespace skew::compiler {

enum class Fault : uint8_t {
  fft_contiguous_strides,
  reduction_identity,
  lost_storage_offset,
  buffer_reused_early,
  floor_as_trunc,
  nan_in_max,
  dropped_check,
};

inline constexpr auto fault_names =
    names_of<Fault>("fault", "fft-contiguous-strides", "reduction-identity", "lost-storage-offset",
                    "buffer-reused-early", "floor-as-trunc", "nan-in-max", "dropped-check");

inline constexpr std::array<std::string_view, fault_names.names.size()> fault_descriptions{
    "an FFT's result is predicted to be contiguous",
    "a maximum over a dimension starts from zero",
    "as_strided without an offset starts at 0, not at its argument's offset",
    "a buffer is handed on before its last reader has run",
    "integer floor division rounds towards zero",
    "the maximum of a number and NaN is the number",
    "runtime checks on unbacked sizes are assumed and never made",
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

// What checking a case can come to. It stands here since a case file names the one it expects.
#pragma once

#include <cstdint>

#include "base/names.h"

namespace skew {

// From `value` on they are kinds of finding; docs/oracle.md says what each means.
enum class Verdict : uint8_t {
  pass,
  inconclusive,
  refused,
  skipped,
  reference_crash,
  value,
  mutation,
  gradient,
  shape,
  dtype,
  crash,
  hang,
  layout_assert,
  compile_error,
  spurious_error,
  missing_error,
  alias,
  stride,
};

inline constexpr auto verdict_names = names_of<Verdict>(
    "verdict", "pass", "inconclusive", "refused", "skipped", "reference-crash", "value", "mutation",
    "gradient", "shape", "dtype", "crash", "hang", "layout-assert", "compile-error",
    "spurious-error", "missing-error", "alias", "stride");

constexpr bool is_finding(Verdict verdict) {
  return verdict >= Verdict::value;
}

}  // namespace skew

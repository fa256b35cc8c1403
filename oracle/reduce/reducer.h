// Shrinks a failing case. It knows no target, only "does it still fail this way?".
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "graph/case/case.h"

namespace skew {

struct Reduction {
  // It is asked first about every candidate, so it is the place to isolate what may crash.
  std::function<bool(const Case&)> still_fails;
  std::function<void(const Case&)> on_progress;  // Optional.
  std::function<bool()> should_stop;             // Optional; the best case so far is returned.
  // For checks that are dear: whether eager PyTorch comes through, which is then asked first
  // instead. A candidate that could not be kept even if it failed is not checked.
  std::function<bool(const Case&)> survives_eager;
  // For checks that are cheaper in batches: it gets the candidates that come next if none of them
  // fails, `most_prepared` at most. The result is the same with it and without.
  std::function<void(std::span<const Case>)> prepare;
  size_t most_prepared = 1;
  // Where it was seen to fail, if that is known. The first candidates keep only that.
  std::optional<size_t> call;
  std::string output;
};

// The result still fails, and has no undefined behaviour, eager error, empty tensor or number that
// is not finite unless `failing` had.
Case reduce(Case failing, const Reduction& reduction);

}  // namespace skew

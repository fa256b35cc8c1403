// The hook through which libFuzzer mutates scripts.
#include <algorithm>

#include "fuzz/libfuzzer/mutator.h"

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most_bytes,
                                          unsigned seed) {
  skew::Script script = skew::process_mutator().next({data, size}, most_bytes, seed);
  script.resize(std::max<size_t>(script.size(), 1));  // To libFuzzer, nothing means a failure.
  std::ranges::copy(script, data);
  return script.size();
}

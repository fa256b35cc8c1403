// The hooks through which libFuzzer mutates and crosses scripts.
#include <algorithm>

#include "fuzz/libfuzzer/mutator.h"

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most_bytes,
                                          unsigned seed) {
  skew::Script script = skew::process_mutator().mutate({data, size}, most_bytes, seed);
  script.resize(std::max<size_t>(script.size(), 1));  // To libFuzzer, nothing means a failure.
  std::ranges::copy(script, data);
  return script.size();
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size,
                                            const uint8_t* second, size_t second_size, uint8_t* out,
                                            size_t most_bytes, unsigned seed) {
  const skew::Script script =
      skew::process_mutator().cross({first, first_size}, {second, second_size}, most_bytes, seed);
  std::ranges::copy(script, out);
  return script.size();
}

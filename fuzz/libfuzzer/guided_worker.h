// A campaign's worker whose cases come from libFuzzer.
#pragma once

#include <filesystem>
#include <set>

#include "fuzz/campaign/worker.h"

namespace skew {

// Whether this program has libFuzzer in it.
bool has_libfuzzer();

struct Guidance {
  std::filesystem::path corpus;
  std::filesystem::path log;   // What libFuzzer prints is appended to it.
  bool shares_corpus = false;  // With other jobs, whose additions it then reads now and then.
  // Hashes of scripts not to run again. One in the corpus could end worker after worker.
  std::set<uint64_t> shunned;
};

// Speaks to its parent as `work` does, and takes the numbers of its cases from the queue. A script
// of the corpus counts as a case only if it fails.
void work_guided(const Assignment& assignment, const Guidance& guidance, CaseQueue queue,
                 Channel& parent);

}  // namespace skew

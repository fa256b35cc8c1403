// libFuzzer's target for graphs: a script makes a case, and the oracle checks it.
#pragma once

#include "fuzz/campaign/worker.h"

namespace skew {

// The case that a script stands for. `before_running` is the generator's.
Generated scripted_case(Bytes script,
                        const std::function<void(const Case&)>& before_running = nullptr);

// Adds what the case is like, and what came of it, to `report`. Whether it also runs as native code
// depends on the script alone, as its coverage must.
Case check_script(Bytes script, const Examiner& examiner, CaseReport& report);

// The mutants of a script that fails would fail too, and those of a huge one take too long.
bool is_worth_keeping(const CaseReport& report);

}  // namespace skew

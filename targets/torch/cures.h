// Finds the passes, lowerings, decompositions or options of PyTorch that a failure depends on.
#pragma once

#include "targets/torch/rows.h"

namespace skew {

std::vector<Cure> cures_in_pytorch(const Trial& trial, TorchRow::Switches switches);
bool is_cure_in_pytorch(const Trial& trial, const Cure& cure);

}  // namespace skew

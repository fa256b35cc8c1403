// Finds the passes, lowerings, decompositions or options of PyTorch that a failure depends on.
#pragma once

#include "targets/torch/rows.h"

namespace skew {

std::vector<Cure> cures_in_pytorch(const Trial& trial, TorchRow::Switches switches);
std::optional<Cure> cause_in_pytorch(Trial trial, TorchRow::Switches switches);
std::optional<Cure> cure_in_pytorch_among(const Trial& trial, const std::vector<Cure>& cures);

}  // namespace skew

// Other vendors' runtimes, which get a program through torch.export.
#pragma once

#include <vector>

#include "targets/torch/rows.h"

namespace skew {

// Each runtime, and the stages of it that blame tries.
std::vector<TorchRow> runtime_rows();

}  // namespace skew

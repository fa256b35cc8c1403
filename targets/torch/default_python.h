// The Python whose PyTorch skew was built with or, on a machine that lacks it, `python3`.
#pragma once

#include <string>

namespace skew {

std::string default_python();

}  // namespace skew

// The built-in compiler's row in the table of targets.
#pragma once

#include "compiler/settings.h"
#include "targets/selection.h"

namespace skew {

Descriptor builtin_descriptor();
compiler::Settings builtin_settings(const Selection& selection);

}  // namespace skew

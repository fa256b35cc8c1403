// When the faults that need several rare conditions at once strike.
#pragma once

#include "compiler/lowering/site.h"

namespace skew::compiler {

// Whether the fault is planted, and the node meets all its conditions. It adds no guard.
bool strikes(Fault fault, const Site& site);

}  // namespace skew::compiler

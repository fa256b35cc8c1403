// Reads how a call is made: its `with`.
#pragma once

#include "graph/case/case.h"
#include "graph/yaml/document.h"

namespace skew {

void read_call_modes(const Document& document, const YamlNode& with, Call& call);

}  // namespace skew

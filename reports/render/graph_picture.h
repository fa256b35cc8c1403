// A case's graph as SVG, drawn in layers from its inputs down to its outputs.
#pragma once

#include <optional>
#include <string>

#include "graph/case/case.h"

namespace skew {

// `marked` is a node's place in the graph. The colours and the arrowhead come from the page.
std::string graph_picture(const Case& test, std::optional<size_t> marked);

}  // namespace skew

// A case as boxes and arrows, for whatever draws it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

struct Box {
  std::string label;
  std::optional<size_t> node;   // Its place in the graph; none for an input or the outputs.
  std::vector<size_t> sources;  // The earlier boxes that made, or last wrote, what it uses.
};

// The inputs come first, and one box for all outputs last.
std::vector<Box> boxes_of(const Case& test);

}  // namespace skew

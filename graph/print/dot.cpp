#include "graph/print/dot.h"

#include "graph/print/drawing.h"

namespace skew {

std::string to_dot(const Case& test) {
  std::string text =
      formatted("digraph case {{\n  label={};\n  node [fontname=monospace, shape=box];\n",
                in_quotes(test.title));
  const std::vector<Box> boxes = boxes_of(test);
  for (size_t i = 0; i < boxes.size(); ++i) {
    text += formatted("  n{} [label={}{}{}];\n", i, in_quotes(boxes[i].label),
                      boxes[i].node ? "" : ", shape=ellipse",
                      i + 1 == boxes.size() ? ", style=bold" : "");
    for (const size_t source : boxes[i].sources) {
      text += formatted("  n{} -> n{};\n", source, i);
    }
  }
  return text + "}\n";
}

}  // namespace skew

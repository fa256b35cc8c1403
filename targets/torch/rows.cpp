#include "targets/torch/rows.h"

#include <algorithm>

#include "graph/print/python_package.h"

namespace skew {

std::span<const TorchRow> torch_rows() {
  using enum TorchRow::Switches;
  using Source = Randomness::Source;
  static const std::vector<std::string> whole_ladder{"eager", "aot_eager",
                                                     "aot_eager_decomp_partition", "inductor"};
  static const std::vector<TorchRow> table{
      {.name = "inductor",
       .earlier_stages = {"eager", "aot_eager", "aot_eager_decomp_partition"},
       .switches = inductor,
       .screen = "meta",
       .program_screen = "aot_eager"},
      {.name = "aot_eager_decomp_partition",
       .stage = "decompositions",
       .earlier_stages = {"eager", "aot_eager"},
       .switches = decompositions},
      {.name = "aot_eager", .stage = "aot-autograd", .draws = Source::generator},
      {.name = "eager", .stage = "dynamo", .earlier_stages = {}, .draws = Source::eager},
      {.name = "meta",
       .stage = "fake-tensors",
       .adapter = python_file("adapters/meta.py"),
       .earlier_stages = {},
       .contract = {.only_predicts = true},
       .draws = Source::eager,
       .uses_torch_compile = false},
      // Export copies a global into the model. Most later calls break a guard, and would cost a
      // whole build each.
      {.name = "aoti",
       .adapter = python_file("adapters/aoti.py"),
       .earlier_stages = whole_ladder,
       .contract = {.language = Language::control, .takes_globals = false, .most_calls = 2},
       .switches = inductor,
       .uses_torch_compile = false,
       .exports = true},
      {.name = "piecewise",
       .adapter = python_file("adapters/piecewise.py"),
       .earlier_stages = whole_ladder,
       .contract = {.needs_pieces = true},
       .switches = inductor},
  };
  return table;
}

TorchRow torch_row(const std::string& name) {
  const std::span rows = torch_rows();
  const auto found = std::ranges::find(rows, name, &TorchRow::name);
  return found == rows.end() ? TorchRow{.name = name} : *found;
}

}  // namespace skew

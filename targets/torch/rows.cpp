#include "targets/torch/rows.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/print/python_package.h"
#include "targets/torch/runtimes.h"

namespace skew {

namespace {

std::vector<TorchRow> pytorchs_rows() {
  using enum TorchRow::Switches;
  using Source = Randomness::Source;
  const std::vector<std::string> whole_ladder{"eager", "aot_eager", "aot_eager_decomp_partition",
                                              "inductor"};
  return {
      {.name = "inductor",
       .earlier_stages = {"eager", "aot_eager", "aot_eager_decomp_partition"},
       .switches = inductor,
       .screens = {"meta", "decomposed"},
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
      // What it finds may be caught or mended by the rest of the compiler.
      {.name = "decomposed",
       .adapter = python_file("adapters/decomposed.py"),
       .earlier_stages = {},
       .contract = {.takes_gradients = true, .promises = {.strides = false}},
       .uses_torch_compile = false,
       .is_listed = false},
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
}

}  // namespace

TorchRow through_export(TorchRow row, std::string loader) {
  row.loader = std::move(loader);
  row.earlier_stages = {"export"};
  row.contract = {.most_calls = 3,
                  .promises = Promises::none(),
                  .domain = {.number_outputs = false},
                  .lacks_operators = true};
  row.draws = Randomness::Source::own;
  row.uses_torch_compile = false;
  row.exports = true;
  row.declining = {{"NotImplementedError"}};
  return row;
}

std::span<const TorchRow> torch_rows() {
  static const std::vector<TorchRow> table = [] {
    std::vector<TorchRow> all = pytorchs_rows();
    append(all, runtime_rows());
    return all;
  }();
  return table;
}

TorchRow torch_row(const std::string& name) {
  const std::span rows = torch_rows();
  const auto found = std::ranges::find(rows, name, &TorchRow::name);
  if (found != rows.end()) {
    return *found;
  }
  TorchRow row{.name = name};
  row.contract.promises = Promises::none();
  row.contract.is_assumed = row.contract.lacks_operators = true;
  return row;
}

}  // namespace skew

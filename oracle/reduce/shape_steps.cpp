// The steps that make tensors smaller. Sizes must often change together, so each edit is tried on
// everything that shares the size, the axis or the rank, and then on one input alone.
#include <algorithm>
#include <numeric>
#include <optional>

#include "base/algorithm.h"
#include "graph/value/strides.h"
#include "oracle/reduce/specs.h"
#include "oracle/reduce/steps.h"

namespace skew {
namespace {

// Above it, a failure that needs some length would be chased to its very threshold, for no gain.
constexpr int64_t longest_shrunk_by_one = 256;

Ints smaller_than(int64_t length) {
  Ints lengths{1, 2, length / 2, length > longest_shrunk_by_one ? length / 64 : length - 1};
  std::erase_if(lengths, [&](int64_t other) { return other < 1 || other >= length; });
  sort_unique(lengths);
  return length == 0 ? Ints{1} : lengths;
}

// Whether its layout is written out as a permutation of a contiguous one.
bool is_permuted(const TensorSpec& spec) {
  if (!spec.stride || !std::ranges::all_of(*spec.stride, &Expr::is_integer) ||
      !std::ranges::all_of(spec.size, &Expr::is_integer)) {
    return false;
  }
  const Ints stride = mapped(*spec.stride, &Expr::integer);
  return stride == dense_strides(mapped(spec.size, &Expr::integer), stride_order(stride));
}

// The strides stay, so that the smaller tensor holds some of the same values. Where those do not
// matter, a permuted tensor stays free of gaps.
void resize(TensorSpec& spec, size_t dim, int64_t length, bool keep_end) {
  if (!keep_end && spec.data.fill != Fill::values && spec.stride && is_permuted(spec)) {
    spec.size[dim] = length;
    spec.stride = Expr::list(dense_strides(mapped(spec.size, &Expr::integer),
                                           stride_order(mapped(*spec.stride, &Expr::integer))))
                      .operands;
    return;
  }
  if (spec.data.fill == Fill::values) {
    pin_strides(spec);
  }
  if (keep_end && spec.stride) {
    spec.offset = spec.offset + ((spec.size[dim] - length) * (*spec.stride)[dim]);
  }
  spec.size[dim] = length;
}

// The lengths of a split's parts. The longest give way.
void fit_parts(Expr& list, int64_t from, int64_t to) {
  if (!list.is_list() || !std::ranges::all_of(list.operands, &Expr::is_integer)) {
    return;
  }
  Ints parts = mapped(list.operands, &Expr::integer);
  if (std::reduce(parts.begin(), parts.end()) == from) {
    for (int64_t sum = from; sum > to; --sum) {
      --*std::ranges::max_element(parts);
    }
    list = Expr::list(parts);
  }
}

// Where else a length changes; each includes those before it.
enum class Reach : uint8_t { inputs, arguments, multiples };

void resize_everywhere(Case& test, int64_t from, int64_t to, Reach reach) {
  const auto follows = [&](const Expr& length) {
    return length == from || (reach == Reach::multiples && from > 1 && length.is_integer() &&
                              length.integer() > 0 && length.integer() % from == 0);
  };
  const auto scaled = [&](const Expr& length) {
    return length == from ? to : length.integer() / from * to;
  };
  for_each_spec(test, [&](TensorSpec& spec) {
    for (size_t dim = 0; dim < spec.size.size(); ++dim) {
      if (follows(spec.size[dim])) {
        resize(spec, dim, scaled(spec.size[dim]), false);
      }
    }
    // `item` may make a size of it.
    if (reach != Reach::inputs && spec.data.values == Values{from}) {
      spec.data.values = {to};
    }
  });
  for (Node& node : test.graph.nodes) {
    for (size_t i = 0; i < node.arguments.size() && reach != Reach::inputs; ++i) {
      const Parameter& parameter = node.op->parameters[i];
      if (parameter.name == "split_sizes") {
        fit_parts(node.arguments[i], from, to);
      }
      if (parameter.symbolic || node.op->kind == OperatorKind::check) {
        walk(node.arguments[i], [&](Expr& part) { part = follows(part) ? scaled(part) : part; });
      }
    }
  }
}

// For a batch dimension whose length another axis has too, and must keep.
void resize_axis(Case& test, size_t dim, const Expr& from, int64_t to, bool keep_end) {
  for_each_spec(test, [&](TensorSpec& spec) {
    if (dim < spec.size.size() && spec.size[dim] == from) {
      resize(spec, dim, to, keep_end);
    }
  });
}

// A smaller tensor shows other numbers of a random fill, and those may happen not to fail.
bool shrink_with_other_data(Search& search, int64_t from, int64_t to) {
  return std::ranges::any_of(std::array{1, 2}, [&](int64_t step) {
    return search.attempt([&](Case& test) {
      resize_everywhere(test, from, to, Reach::arguments);
      for_each_spec(test, [&](TensorSpec& spec) {
        if (spec.alias.empty() && uses_seed(spec.data.fill)) {
          spec.data.seed = spec.data.seed + step;
        }
      });
    });
  });
}

bool shrink_everywhere(Search& search, int64_t from, int64_t to) {
  return std::ranges::any_of(
      std::array{Reach::inputs, Reach::arguments, Reach::multiples}, [&](Reach reach) {
        return search.attempt([&](Case& test) { resize_everywhere(test, from, to, reach); });
      });
}

bool shrink_dimension(Search& search, size_t index, size_t dim) {
  const Expr size = specs_of(search.best())[index]->size[dim];
  for (const int64_t length : size.is_integer() ? smaller_than(size.integer()) : Ints{1, 2}) {
    if (size.is_integer() && shrink_everywhere(search, size.integer(), length)) {
      return true;
    }
    for (const bool keep_end : {false, true}) {
      const auto along_axis = [&](Case& test) { resize_axis(test, dim, size, length, keep_end); };
      const auto alone = [&](Case& test) { resize(*specs_of(test)[index], dim, length, keep_end); };
      if (search.attempt(along_axis) || search.attempt(alone)) {
        return true;
      }
    }
    if (size.is_integer() && size.integer() <= longest_shrunk_by_one &&
        shrink_with_other_data(search, size.integer(), length)) {
      return true;
    }
  }
  return false;
}

// Renumbers an argument that names dimensions of a tensor that loses dimension `dim`.
void renumber(Expr& expr, int64_t rank, int64_t dim) {
  if (expr.is_integer()) {
    const int64_t number = expr.integer();
    expr = number - (number > dim ? 1 : 0) + (number < dim - rank ? 1 : 0);
  }
  std::erase_if(expr.operands, [&](const Expr& item) {
    return expr.is_list() && (item == dim || item == dim - rank);
  });
  for (Expr& operand : expr.operands) {
    renumber(operand, rank, dim);
  }
}

void drop_from_arguments(Graph& graph, size_t rank, size_t dim) {
  for (Node& node : graph.nodes) {
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      const Parameter& parameter = node.op->parameters[i];
      Expr& argument = node.arguments[i];
      if (parameter.name.starts_with("dim") && !node.has_default(i)) {
        renumber(argument, static_cast<int64_t>(rank), static_cast<int64_t>(dim));
      } else if (parameter.symbolic && argument.is_list() && argument.operands.size() == rank) {
        erase_at(argument.operands, dim);
      }
    }
  }
}

void drop_from_queries(Graph& graph, const std::string& tensor, size_t rank, size_t dim) {
  const auto follow = [&](Expr& part) {
    if (is_query(part.form) && part.operands.size() == 2 &&
        part.operands[0] == Expr::named(tensor)) {
      renumber(part.operands[1], static_cast<int64_t>(rank), static_cast<int64_t>(dim));
    }
  };
  for (Node& node : graph.nodes) {
    for (Expr& argument : node.arguments) {
      walk(argument, follow);
    }
  }
}

void drop_dimension(Case& test, size_t rank, size_t dim, std::optional<size_t> only) {
  const std::vector<TensorSpec*> specs = specs_of(test);
  for (size_t i = 0; i < specs.size(); ++i) {
    TensorSpec& spec = *specs[i];
    if (spec.size.size() != rank || only.value_or(i) != i) {
      continue;
    }
    if (spec.data.fill == Fill::values) {
      pin_strides(spec);
    }
    erase_at(spec.size, dim);
    if (spec.stride) {
      erase_at(*spec.stride, dim);
    }
    if (i < test.inputs.size()) {
      drop_from_queries(test.graph, test.inputs[i].name, rank, dim);
      if (dim < test.inputs[i].dims.size()) {
        erase_at(test.inputs[i].dims, dim);
      }
    }
  }
}

bool drop_one_dimension(Search& search, size_t index) {
  const size_t rank = specs_of(search.best())[index]->size.size();
  for (size_t dim = 0; dim < rank; ++dim) {
    for (const std::optional<size_t> only : {std::optional<size_t>(), std::optional(index)}) {
      for (const bool in_arguments : {false, true}) {
        const auto drop = [&](Case& test) {
          drop_dimension(test, rank, dim, only);
          if (in_arguments) {
            drop_from_arguments(test.graph, rank, dim);
          }
        };
        if (search.attempt(drop)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

void lengthen_empty_sizes(Case& test, int64_t length) {
  resize_everywhere(test, 0, length, Reach::inputs);
}

void shrink_symbols(Search& search) {
  for (size_t call = 0; call < search.best().calls.size(); ++call) {
    for (const auto& symbol : std::map(search.best().calls[call].symbols)) {
      const auto* value = symbol.second.get<int64_t>();
      for (const int64_t number : value != nullptr ? smaller_than(*value) : Ints()) {
        if (search.attempt([&](Case& test) { test.calls[call].symbols[symbol.first] = number; })) {
          break;
        }
      }
    }
  }
}

void shrink_huge_sizes(Search& search) {
  constexpr int64_t longest_that_is_quick = 1 << 17;
  const auto longest = [&] {
    int64_t length = 0;
    for (const TensorSpec* spec : specs_of(search.best())) {
      for (const Expr& size : spec->size) {
        length = std::max(length, size.is_integer() ? size.integer() : 0);
      }
    }
    return length;
  };
  for (const int64_t divisor : {4096, 32, 4}) {
    while (longest() > longest_that_is_quick &&
           shrink_everywhere(search, longest(), longest() / divisor)) {
    }
  }
}

void shrink_sizes(Search& search) {
  const auto exists = [&](size_t index, size_t dim) {
    const std::vector<const TensorSpec*> specs = specs_of(search.best());
    return index < specs.size() && dim < specs[index]->size.size();
  };
  for (size_t index = 0; index < specs_of(search.best()).size(); ++index) {
    for (size_t dim = 0; exists(index, dim);) {
      dim += shrink_dimension(search, index, dim) ? 0 : 1;
    }
  }
}

void drop_dimensions(Search& search) {
  for (size_t index = 0; index < specs_of(search.best()).size();) {
    index += drop_one_dimension(search, index) ? 0 : 1;
  }
}

}  // namespace skew

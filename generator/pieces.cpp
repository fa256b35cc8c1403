#include "generator/pieces.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/algorithm.h"
#include "graph/case/edit.h"
#include "graph/run/arguments.h"
#include "graph/run/audit.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

// A smaller size for each of a piece's. Equal sizes stay equal, and one that the piece makes of
// others, by reshaping, joining or splitting, stays their product.
class SmallSizes {
 public:
  SmallSizes(std::span<const Node> nodes, const Scope& scope) {
    for (const Node& node : nodes) {
      const std::vector<Tensor> results = tensors_in(values_named(node.results, scope));
      for (const Tensor& operand : tensors_in(values_named(operand_names(node), scope))) {
        meet(operand.size());
        for (const Tensor& result : results) {
          meet(result.size());
          relate(operand.size(), result.size());
        }
      }
    }
  }

  // A number that is no size of the piece stays as it is.
  int64_t of(int64_t size) const {
    constexpr int64_t longest_kept = 4;
    if (size <= longest_kept || !known_.contains(size)) {
      return size;
    }
    if (const auto found = factors_.find(size); found != factors_.end()) {
      return element_count(mapped(found->second, [&](int64_t factor) { return of(factor); }));
    }
    return 3 + (std::distance(known_.begin(), known_.find(size)) % 3);
  }

 private:
  void meet(IntSpan size) { known_.insert(size.begin(), size.end()); }

  void note_product(int64_t size, Ints factors) {
    std::erase(factors, 1);
    if (factors.size() > 1 && element_count(factors) == size && size > 0) {
      factors_.try_emplace(size, std::move(factors));
    }
  }

  // Where one size is the product of neighbours in the other tensor, or a few times another.
  void relate(IntSpan left, IntSpan right) {
    constexpr int64_t most_parts = 4;
    const bool is_reshaped = element_count(left) == element_count(right);
    for (const auto& [whole, parts] : {std::pair(left, right), std::pair(right, left)}) {
      for (size_t dim = 0; dim < whole.size(); ++dim) {
        const int64_t size = whole[dim];
        for (size_t first = 0; is_reshaped && first < parts.size(); ++first) {
          for (size_t count = 2; first + count <= parts.size() && !contains(parts, size); ++count) {
            note_product(size, to_ints(parts.subspan(first, count)));
          }
        }
        if (!is_reshaped && whole.size() == parts.size() && parts[dim] * most_parts >= size &&
            parts[dim] > 0) {
          note_product(size, {size / parts[dim], parts[dim]});
        }
      }
    }
  }

  std::set<int64_t> known_;
  std::map<int64_t, Ints> factors_;
};

// Integers may be indices, and positive numbers a variance.
Input small_input(const std::string& name, const Tensor& tensor, const SmallSizes& small,
                  int64_t seed) {
  const Ints size = mapped(tensor.size(), [&](int64_t length) { return small.of(length); });
  TensorSpec spec{
      .dtype = tensor.dtype(), .size = Expr::list(size).operands, .data = {.seed = seed}};
  if (const Ints stride = dense_strides(size, stride_order(tensor.stride()));
      !same_significant_strides(size, stride, contiguous_strides(size))) {
    spec.stride = Expr::list(stride).operands;
  }
  if (is_integral(spec.dtype)) {
    spec.data = {.fill = Fill::integers, .range = {0, 1}, .seed = seed};
  } else if (std::ranges::all_of(reals_of(tensor), [](double number) { return number > 0; })) {
    spec.data = {.fill = Fill::uniform, .range = {0.5, 2}, .seed = seed};
  }
  return {.name = name, .spec = std::move(spec)};
}

// Every expression becomes its value, and a size the smaller one.
void shrink_argument(Expr& argument, bool is_size, const Scope& scope, const SmallSizes& small) {
  if (argument.is_list()) {
    for (Expr& item : argument.operands) {
      shrink_argument(item, is_size, scope, small);
    }
  } else if (const Value value = evaluate(argument, scope); !value.is<Tensor>()) {
    argument = is_size && value.is<int64_t>() ? small.of(value.as<int64_t>()) : value;
  }
}

// It ends before the first node that does not work at the smaller sizes.
Case piece_of(std::span<const Node> nodes, const Scope& scope) {
  const SmallSizes small(nodes, scope);
  Case piece{.calls = {Call()}};
  NameSet defined;
  for (Node node : nodes) {
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      shrink_argument(node.arguments[i], node.op->parameters[i].symbolic, scope, small);
    }
    for (const std::string& name : operand_names(node)) {
      if (defined.insert(name).second) {
        piece.inputs.push_back(
            small_input(name, scope.at(name).as<Tensor>(), small, std::ssize(piece.inputs)));
      }
    }
    defined.insert(node.results.begin(), node.results.end());
    piece.graph.nodes.push_back(std::move(node));
  }
  piece.graph.nodes.resize(audit_call(piece, piece.calls[0]).nodes.size());
  for (const Node& node : piece.graph.nodes) {
    append(piece.graph.outputs, node.results);
  }
  remove_unused_inputs(piece);
  return piece;
}

}  // namespace

std::vector<Case> pieces_of(const Case& model) {
  constexpr size_t length = 10;
  constexpr size_t step = 3;
  const GradMode no_grad(false);
  Scope scope = make_inputs(model, model.calls.back());
  std::vector<Node> nodes;
  for (const Node& node : model.graph.nodes) {
    run_node(node, scope);
    if (node.op->kind == OperatorKind::aten) {
      nodes.push_back(node);
    }
  }
  std::vector<Case> pieces;
  std::set<std::vector<std::string>> tried;
  std::set<std::vector<std::string>> kept;
  for (size_t begin = 0; begin < nodes.size();) {
    const std::span row = std::span(nodes).subspan(begin, std::min(length, nodes.size() - begin));
    size_t worked = step;
    if (tried.insert(operator_names({{row.begin(), row.end()}})).second) {
      Case piece = piece_of(row, scope);
      worked = piece.graph.nodes.size();
      if (worked > 0 && kept.insert(operator_names(piece.graph)).second) {
        pieces.push_back(std::move(piece));
      }
    }
    begin += std::clamp<size_t>(worked, 1, step);
  }
  return pieces;
}

}  // namespace skew

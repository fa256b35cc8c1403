// The noisy one of variants.h. Each node also runs unchanged, which fixes its result's layout; the
// disturbed values are then copied over that result.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "graph/case/edit.h"
#include "graph/support/algorithm.h"
#include "graph/value/strides.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

// The half types compute in float32 and round once, so they are off by one unit at most.
double amplitude(DType dtype) {
  return std::ldexp(is_half(dtype) ? 1.0 : 4.0, 1 - significand_bits(dtype));
}

// A comparison in place, or with `out=`, may store its truth values as floats.
bool gives_whole_numbers(const Operator& op, DType dtype) {
  constexpr std::array comparisons{"eq", "ne", "lt", "le", "gt", "ge"};
  return is_integral(dtype) || contains(comparisons, op.name.substr(0, op.name.find('_')));
}

class NoiseWriter {
 public:
  NoiseWriter(const Case& single, const CallAudit& audit, Noise noise)
      : audit_(audit), noise_(noise), names_(defined_names(single)) {}

  void keep(const Node& node) { nodes_.push_back(node); }
  std::vector<Node> finish() { return std::move(nodes_); }

  void keep_and_disturb(const Node& node, bool rounds) {
    const std::vector<std::string> results = computed_by(node);
    // Before the node itself, which may overwrite its operands.
    const std::vector<std::string> twins =
        rounds && !results.empty() ? run_on_disturbed_operands(node, results) : results;
    keep(node);
    for (size_t i = 0; i < results.size(); ++i) {
      const DType dtype = tensor_named(results[i])->dtype();
      const Expr result = Expr::named(results[i]);
      Expr value = Expr::named(twins[i]);
      if (rounds && !gives_whole_numbers(*node.op, dtype)) {
        value = jittered(value, dtype);
        if (node.op->traits.cancels) {
          value = emit("add.Tensor", {value, centred(result)}, {{"alpha", 2 * amplitude(dtype)}});
        }
        if (noise_ == Noise::snap) {
          value = is_complex(dtype)
                      ? emit("view_as_complex",
                             {emit("contiguous", {snapped(parts(result), parts(value), dtype)})})
                      : snapped(result, value, dtype);
        }
      }
      if (is_floating(dtype)) {
        const Expr signless =
            emit("logical_or", {emit("eq.Scalar", {value, 0}), emit("isnan", {value})});
        value =
            emit("where.self", {signless, emit("copysign.Tensor", {value, signs(value)}), value});
      }
      if (value != result) {
        emit("copy_", {result, value});
      }
    }
  }

  // It overwrites nothing that autograd has saved. The factors that move the values move the
  // gradients too.
  void keep_differentiable(Node node) {
    const std::vector<std::string> results = new_results_of(node);
    const std::vector<std::string> written = written_names(node);
    const Tensor* image = interpolated_by(node);
    for (Expr& argument : node.arguments) {
      for (Expr& item : items_of(argument)) {
        const Tensor* operand = item.is_name() ? tensor_named(item.name()) : nullptr;
        if (operand == nullptr || is_integral(operand->dtype())) {
          continue;
        }
        if (contains(written, item.name())) {
          emit("mul_.Tensor", {item, near_one(item, operand->dtype())});
        } else if (!results.empty() || !written.empty()) {
          item = jittered(item, operand->dtype());
        }
      }
    }
    if (image != nullptr) {
      node.arguments[0] = displaced(node.arguments[0], *image);
    }
    std::vector<std::pair<std::string, std::string>> renamed;
    for (std::string& name : node.results) {
      if (contains(results, name) && !is_integral(tensor_named(name)->dtype())) {
        name = renamed.emplace_back(name, fresh_name("clean", names_)).second;
      }
    }
    const bool cancels = node.op->traits.cancels;
    keep(node);
    for (const auto& [name, clean] : renamed) {
      const DType dtype = tensor_named(name)->dtype();
      const Expr value = jittered(Expr::named(clean), dtype);
      if (cancels) {
        emit("add.Tensor", {value, centred(value)}, {{"alpha", 2 * amplitude(dtype)}});
      }
      nodes_.back().results = {name};
    }
  }

 private:
  static std::span<Expr> items_of(Expr& argument) {
    return argument.is_list() ? std::span(argument.operands) : std::span(&argument, 1);
  }

  const Tensor* tensor_named(const std::string& name) const {
    return audit_.audit.scope().at(name).get<Tensor>();
  }

  const Tensor* interpolated_by(const Node& node) const {
    const Tensor* image =
        node.op->traits.interpolates ? tensor_named(node.arguments[0].name()) : nullptr;
    return image != nullptr && is_floating(image->dtype()) ? image : nullptr;
  }

  // The tensors whose values the node made: its new results, or the arguments that it wrote.
  std::vector<std::string> computed_by(const Node& node) const {
    std::vector<std::string> names = written_names(node);
    append(names, new_results_of(node));
    return names;
  }

  std::vector<std::string> new_results_of(const Node& node) const {
    std::vector<std::string> names;
    const std::vector<std::string> operands = operand_names(node);
    for (const std::string& name : node.results) {
      const Tensor* result = tensor_named(name);
      const auto is_base = [&](const std::string& operand) {
        return tensor_named(operand) != nullptr &&
               tensor_named(operand)->storage_id() == result->storage_id();
      };
      if (result != nullptr && std::ranges::none_of(operands, is_base) &&
          !overlaps_itself(result->size(), result->stride())) {
        names.push_back(name);
      }
    }
    return names;
  }

  // A sum's rounding error follows the size of its terms, not of its result: hence the operands.
  std::vector<std::string> run_on_disturbed_operands(Node twin,
                                                     const std::vector<std::string>& results) {
    // An operator may round its operands to its result's dtype before it computes.
    const DType goal = tensor_named(results[0])->dtype();
    const Tensor* image = interpolated_by(twin);
    std::map<std::string, std::string> twins;
    for (Expr& argument : twin.arguments) {
      for (Expr& item : items_of(argument)) {
        const Tensor* operand = item.is_name() ? tensor_named(item.name()) : nullptr;
        if (operand == nullptr) {
          continue;
        }
        const std::string name = item.name();
        if (is_floating(operand->dtype()) && noise_ == Noise::snap &&
            gives_whole_numbers(*twin.op, goal)) {
          // Exact operands too, or a rounded one could never come to equal them. Cancellation may
          // have cost it many bits.
          const DType dtype = operand->dtype();
          item = coarse(item, is_half(dtype) ? 1 : significand_bits(dtype) / 2);
        } else if (!is_integral(operand->dtype())) {
          const bool narrows = !is_integral(goal) && amplitude(goal) > amplitude(operand->dtype());
          item = jittered(item, narrows ? goal : operand->dtype());
        } else if (twin.op->mutates()) {
          item = emit("clone", {item});
        }
        if (writes_to(*twin.op, &argument - twin.arguments.data())) {
          twins[name] = item.name();
        }
      }
    }
    if (image != nullptr) {
      twin.arguments[0] = displaced(twin.arguments[0], *image);
    }
    for (std::string& name : twin.results) {
      std::string& noisy = twins[name];
      name = noisy = fresh_name("noisy", names_);
    }
    nodes_.push_back(std::move(twin));
    return mapped(results, [&](const std::string& name) { return twins.at(name); });
  }

  Expr emit(std::string_view op, Exprs positional, NamedArguments named = {}) {
    Node node = make_node(operator_named(op), std::move(positional), std::move(named));
    node.results = {fresh_name("noise", names_)};
    nodes_.push_back(std::move(node));
    return Expr::named(nodes_.back().results[0]);
  }

  // Uniform between -0.5 and 0.5.
  Expr centred(const Expr& like) { return emit("sub.Tensor", {emit("rand_like", {like}), 0.5}); }

  // In every other run they are all the same, as they are from a kernel that makes only +0.
  Expr signs(const Expr& like) {
    const Expr bias = centred(emit("new_zeros", {like, Expr::list(Exprs())}));
    return emit("add.Tensor", {centred(like), bias}, {{"alpha", 2}});
  }

  Expr near_one(const Expr& like, DType dtype) {
    return emit("add.Tensor", {emit("mul.Tensor", {centred(like), 2 * amplitude(dtype)}), 1});
  }

  Expr jittered(const Expr& value, DType dtype) {
    return emit("mul.Tensor", {value, near_one(value, dtype)});
  }

  // A position along an axis is off by up to a unit in the last place of the axis's length, which
  // mixes in that much of a neighbour. The half types compute positions in float32.
  Expr displaced(Expr value, const Tensor& image) {
    const DType dtype = is_half(image.dtype()) ? DType::float32 : image.dtype();
    for (size_t dim = 2; dim < image.size().size(); ++dim) {
      const double error =
          std::ldexp(static_cast<double>(image.size()[dim]), 1 - significand_bits(dtype));
      for (const int side : {-1, 1}) {
        const Expr neighbour =
            emit("roll", {value, Expr::list({side}), Expr::list({static_cast<int64_t>(dim)})});
        const Expr step =
            emit("mul.Tensor", {emit("sub.Tensor", {neighbour, value}), centred(value)});
        value = emit("add.Tensor", {value, step}, {{"alpha", 2 * error}});
      }
    }
    return value;
  }

  Expr parts(const Expr& complex) {
    return emit("view_as_real", {emit("resolve_conj", {complex})});
  }

  // Veltkamp's splitting rounds away the low bits. It gives NaN where the product overflows.
  Expr coarse(const Expr& value, int bits) {
    const Expr scaled = emit("mul.Tensor", {value, (1 << bits) + 1});
    const Expr high = emit("sub.Tensor", {scaled, emit("sub.Tensor", {scaled, value})});
    return emit("where.self", {emit("isfinite", {high}), high, value});
  }

  Expr snapped(const Expr& result, const Expr& disturbed, DType dtype) {
    const Expr error = emit("abs", {emit("sub.Tensor", {disturbed, result})});
    const Expr drowned = emit("lt.Tensor", {emit("abs", {result}), emit("mul.Tensor", {error, 8})});
    return emit("masked_fill.Scalar", {coarse(result, is_half(dtype) ? 1 : 5), drowned, 0});
  }

  const CallAudit& audit_;
  Noise noise_;
  NameSet names_;
  std::vector<Node> nodes_;
};

}  // namespace

Case noise_variant(const Case& single, const CallAudit& audit, Noise noise) {
  NoiseWriter writer(single, audit, noise);
  for (size_t i = 0; i < single.graph.nodes.size(); ++i) {
    if (i < audit.nodes.size() && noise == Noise::differentiable) {
      writer.keep_differentiable(single.graph.nodes[i]);
    } else if (i < audit.nodes.size()) {
      writer.keep_and_disturb(single.graph.nodes[i], audit.nodes[i] == Quality::rounded);
    } else {
      writer.keep(single.graph.nodes[i]);
    }
  }
  Case variant = single;
  variant.graph.nodes = writer.finish();
  variant.calls[0].backward = noise == Noise::differentiable && single.calls[0].backward;
  return variant;
}

}  // namespace skew

// The noisy one of variants.h. Each node also runs unchanged, which fixes its result's layout; the
// disturbed values are then copied over that result.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "graph/case/edit.h"
#include "graph/case/evaluate.h"
#include "graph/case/precision.h"
#include "graph/value/strides.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

// The half types compute in float32 and round once, so they are off by one unit at most.
double amplitude(DType dtype) {
  return std::ldexp(is_half(dtype) ? 1.0 : 4.0, 1 - significand_bits(dtype));
}

// How close two values must be, relatively, for rounding to have parted them. Cancellation may
// have cost them many bits.
double nearness(DType dtype) {
  return is_half(dtype) ? 2 * amplitude(dtype)
                        : std::ldexp(1.0, -1 - (significand_bits(dtype) / 2));
}

bool is_comparison(const Operator& op) {
  constexpr std::array comparisons{"eq", "ne", "lt", "le", "gt", "ge"};
  return contains(comparisons, op.name.substr(0, op.name.find('_')));
}

// A comparison in place, or with `out=`, may store its truth values as floats.
bool gives_whole_numbers(const Operator& op, DType dtype) {
  return is_integral(dtype) || is_comparison(op);
}

constexpr int64_t fewest_drifting_terms = 64;
// A kernel may add so many in a row before it must start a partial sum, as Inductor does.
constexpr int64_t most_terms_in_a_row = 4096;

// How many terms a normalisation, a softmax or a scan adds up on its way to each element.
int64_t inner_terms(const Node& node, const Tensor& result) {
  const Operator& op = *node.op;
  const IntSpan size = result.size();
  if (op.position_of("normalized_shape")) {
    const size_t rank = node.argument("normalized_shape").operands.size();
    return element_count(size.last(std::min(rank, size.size())));
  }
  if (size.size() > 1 && (op.position_of("momentum") || op.position_of("num_groups"))) {
    return result.numel() / std::max<int64_t>(size[op.position_of("momentum") ? 1 : 0], 1);
  }
  if (size.empty() || !op.position_of("dim") || op.position_of("keepdim") ||
      op.position_of("index") || !node.argument("dim").is_integer()) {
    return 1;
  }
  const int64_t rank = std::ssize(size);
  return size[((node.argument("dim").integer() % rank) + rank) % rank];
}

class NoiseWriter {
 public:
  NoiseWriter(const Case& single, const CallAudit& audit, Noise noise, uint64_t trial)
      : audit_(audit),
        noise_(noise),
        precision_(precision_of(single)),
        names_(defined_names(single)),
        phases_(trial) {}

  void keep(const Node& node) { nodes_.push_back(node); }
  std::vector<Node> finish() { return std::move(nodes_); }

  void keep_and_disturb(const Node& node, bool rounds) {
    no_grad_ = node.modes.no_grad;
    const std::vector<std::string> results = computed_by(node);
    note_nearness(node, results, rounds);
    // Before the node itself, which may overwrite its operands. A twin would use up random numbers.
    const bool draws = may_draw(node);
    const std::vector<std::string> twins =
        rounds && !draws && !results.empty() ? run_on_disturbed_operands(node, results) : results;
    keep(rounds && draws ? on_jittered_operands(node) : node);
    for (size_t i = 0; i < results.size(); ++i) {
      const DType dtype = tensor_named(results[i])->dtype();
      const Expr result = Expr::named(results[i]);
      Expr value = Expr::named(twins[i]);
      if (rounds && !gives_whole_numbers(*node.op, dtype)) {
        value = jittered(value, dtype);
        value = wandered(value, result, inner_terms(node, *tensor_named(results[i])), dtype);
        value = drifted(value, node, *tensor_named(results[i]));
        value = i == 0 ? with_error_of_lone_elements(value, node, dtype) : value;
        if (node.op->traits.cancels) {
          value = emit("add.Tensor", {value, centred(result, dtype)},
                       {{"alpha", 2 * amplitude(dtype)}});
        }
        if (noise_ == Noise::snap) {
          value = is_complex(dtype) ? whole(snapped(parts(result), parts(value), dtype))
                                    : snapped(result, value, dtype);
        }
      }
      if (!is_integral(dtype)) {
        value = is_complex(dtype) ? whole(with_any_signs(parts(value))) : with_any_signs(value);
      }
      if (value != result) {
        emit("copy_", {result, value});
      }
    }
  }

  // It overwrites nothing that autograd has saved. The factors that move the values move the
  // gradients too.
  void keep_differentiable(Node node) {
    no_grad_ = node.modes.no_grad;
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
          emit("mul_.Tensor", {item, near_one(item, operand->dtype(), operand->dtype())});
        } else if (!results.empty() || !written.empty()) {
          item = cut(jittered(item, operand->dtype()), operand->dtype(), node);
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
      // The gradient of a product's result is an operand of the backward pass's products.
      const Expr value = cut(jittered(Expr::named(clean), dtype), dtype, node);
      if (cancels) {
        emit("add.Tensor", {value, centred(value, dtype)}, {{"alpha", 2 * amplitude(dtype)}});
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

  // A value is no better than the narrowest dtype in which it, or what it came from, was rounded.
  void note_nearness(const Node& node, const std::vector<std::string>& results, bool rounds) {
    double inherited = 0;
    for (const std::string& name : operand_names(node)) {
      if (const Tensor* operand = tensor_named(name)) {
        inherited = std::max(inherited, nearness_[operand->storage_id()]);
      }
    }
    for (const std::string& name : results) {
      const Tensor& result = *tensor_named(name);
      if (!gives_whole_numbers(*node.op, result.dtype())) {
        double& known = nearness_[result.storage_id()];
        const DType dtype = coarse_dtype(precision_, node, result.dtype()).value_or(result.dtype());
        known = std::max({known, inherited, rounds ? nearness(dtype) : 0});
      }
    }
  }

  Node on_jittered_operands(Node node) {
    for (size_t i = 0; i < node.arguments.size(); ++i) {
      Expr& argument = node.arguments[i];
      const Tensor* operand = argument.is_name() ? tensor_named(argument.name()) : nullptr;
      if (operand != nullptr && !is_integral(operand->dtype()) && !writes_to(*node.op, i)) {
        argument = cut(jittered(argument, operand->dtype()), operand->dtype(), node);
      }
    }
    return node;
  }

  // Makes the two sides of a comparison equal wherever they nearly are, be one of them a number or
  // an exact tensor. Returns the position of the argument that it replaced, if it could.
  std::optional<size_t> bring_to_a_tie(Node& twin) {
    const bool seeks_number = twin.op->name == "isin" && contains(twin.op->overload, 'S');
    if (!is_comparison(*twin.op) && !seeks_number) {
      return std::nullopt;
    }
    std::optional<size_t> moved;
    double near = 0;
    for (const size_t side : {1, 0}) {
      const Expr& argument = twin.arguments[side];
      const Tensor* operand = argument.is_name() ? tensor_named(argument.name()) : nullptr;
      if (operand != nullptr && !is_integral(operand->dtype())) {
        moved = side;
        near = std::max({near, nearness(operand->dtype()), nearness_[operand->storage_id()]});
      }
    }
    if (moved) {
      Expr& value = twin.arguments[*moved];
      const Expr gap = emit("add.Tensor", {emit("neg", {value}), twin.arguments[1 - *moved]});
      const Expr is_near =
          emit("lt.Tensor", {emit("abs", {gap}), emit("mul.Tensor", {emit("abs", {value}), near})});
      value = emit("where.self", {is_near, emit("add.Tensor", {value, gap}), value});
    }
    return moved;
  }

  // An operator may round its operands to its result's dtype, `goal`, before it computes.
  Expr disturbed(const Expr& operand, DType dtype, const Node& node, DType goal) {
    const Operator& op = *node.op;
    if (is_integral(dtype)) {
      return op.mutates() ? emit("clone", {operand}) : operand;
    }
    if (is_floating(dtype) && noise_ == Noise::snap && gives_whole_numbers(op, goal)) {
      // Exact operands too, or a rounded one could never come to equal them.
      return coarse(operand, is_half(dtype) ? 1 : significand_bits(dtype) / 2);
    }
    const bool narrows = !is_integral(goal) && amplitude(goal) > amplitude(dtype);
    const Expr moved =
        emit("mul.Tensor", {operand, near_one(operand, dtype, narrows ? goal : dtype)});
    return cut(stepped_if_subnormal(moved, dtype), dtype, node);
  }

  // A sum's rounding error follows the size of its terms, not of its result: hence the operands.
  std::vector<std::string> run_on_disturbed_operands(const Node& node,
                                                     const std::vector<std::string>& results) {
    const DType goal = tensor_named(results[0])->dtype();
    const Tensor* image = interpolated_by(node);
    Node twin = node;
    const std::optional<size_t> tied = noise_ == Noise::snap ? bring_to_a_tie(twin) : std::nullopt;
    std::map<std::string, std::string> twins;
    for (size_t i = 0; i < twin.arguments.size(); ++i) {
      const bool written = writes_to(*node.op, i);
      if (tied == i && written) {
        twins[node.arguments[i].name()] = twin.arguments[i].name();
      }
      if (tied == i || (tied && !written)) {
        continue;
      }
      for (Expr& item : items_of(twin.arguments[i])) {
        if (const Tensor* operand = item.is_name() ? tensor_named(item.name()) : nullptr) {
          const std::string name = item.name();
          item = disturbed(item, operand->dtype(), node, goal);
          if (written) {
            twins[name] = item.name();
          }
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
    node.modes.no_grad = no_grad_;
    nodes_.push_back(std::move(node));
    return Expr::named(nodes_.back().results[0]);
  }

  // Uniform between 0 and 1, from each element's position, so that the generator is left alone.
  Expr hashed(const Expr& like) {
    const Expr ones =
        emit("flatten.using_ints", {emit("ones_like", {like}, {{"dtype", DType::float64}})});
    const double step = 1 + std::ldexp(static_cast<double>(phases_() >> 11U), -46);
    const Expr wave = emit("sin", {emit("mul.Tensor", {emit("cumsum", {ones, 0}), step})});
    return emit("view_as",
                {emit("remainder.Scalar", {emit("mul.Tensor", {wave, 1 << 20}), 1}), like});
  }

  // Uniform between -0.5 and 0.5. Of `dtype`, it only matters whether it is complex.
  Expr centred(const Expr& like, DType dtype = DType::float32) {
    if (audit_.audit.draws() == Draws::open) {
      return emit("sub.Tensor", {emit("rand_like", {like}), 0.5});
    }
    const auto part = [&] { return emit("sub.Tensor", {hashed(like), 0.5}); };
    return emit("type_as", {is_complex(dtype) ? emit("complex", {part(), part()}) : part(), like});
  }

  // For zeros and NaNs. In every other run they are all the same, as they are from a kernel that
  // makes only +0.
  Expr with_any_signs(const Expr& value) {
    const Expr signless =
        emit("logical_or", {emit("eq.Scalar", {value, 0}), emit("isnan", {value})});
    const Expr bias = centred(emit("new_zeros", {value, Expr::list(Exprs())}));
    const Expr signs = emit("add.Tensor", {centred(value), bias}, {{"alpha", 2}});
    return emit("where.self", {signless, emit("copysign.Tensor", {value, signs}), value});
  }

  Expr near_one(const Expr& like, DType dtype, DType precision) {
    return emit("add.Tensor",
                {emit("mul.Tensor", {centred(like, dtype), 2 * amplitude(precision)}), 1});
  }

  Expr jittered(const Expr& value, DType dtype) {
    return stepped_if_subnormal(emit("mul.Tensor", {value, near_one(value, dtype, dtype)}), dtype);
  }

  // Equal terms all round one way, so a running sum drifts by up to a third of a rounding for each.
  Expr drifted(const Expr& value, const Node& node, const Tensor& result) {
    int64_t terms = 0;
    for (const std::string& name : operand_names(node)) {
      const Tensor* operand = tensor_named(name);
      terms = std::max(terms, operand != nullptr ? operand->numel() : 0);
    }
    terms = std::min(terms / std::max<int64_t>(result.numel(), 1), most_terms_in_a_row);
    if (terms < fewest_drifting_terms || is_half(result.dtype())) {
      return value;
    }
    const double span =
        std::ldexp(static_cast<double>(terms) / 3, -significand_bits(result.dtype()));
    const Expr error = emit("mul.Tensor", {centred(value, result.dtype()), span});
    return emit("mul.Tensor", {value, emit("add.Tensor", {error, 1})});
  }

  // A sum inside an operator wanders by a rounding times the root of its length, and takes all
  // elements to one side. How far each goes shows in how far one rounding has moved it to `value`.
  Expr wandered(const Expr& value, const Expr& result, int64_t terms, DType dtype) {
    if (terms < fewest_drifting_terms || is_half(dtype)) {
      return value;
    }
    const Expr moved =
        emit("nan_to_num", {emit("abs", {emit("sub.Tensor", {value, result})}), 0, 0});
    const Expr side = centred(emit("new_zeros", {value, Expr::list(Exprs())}), dtype);
    return emit("add.Tensor", {value, emit("mul.Tensor", {moved, side})},
                {{"alpha", std::sqrt(std::min(terms, most_terms_in_a_row)) / 2}});
  }

  // A normalisation may scale an element and its mean apart, so that each product is rounded. Noise
  // on the operand shows that, unless the element is alone in its group and so is the mean.
  Expr with_error_of_lone_elements(const Expr& value, const Node& node, DType dtype) {
    const Operator& op = *node.op;
    if (op.name != "group_norm" && op.name != "layer_norm" && op.name != "native_layer_norm") {
      return value;
    }
    const Scope& scope = audit_.audit.scope();
    const Tensor& x = *tensor_named(node.arguments[0].name());
    const int64_t groups = op.position_of("num_groups")
                               ? evaluate(node.argument("num_groups"), scope).to_integer()
                               : 1;
    const double eps = evaluate(node.argument("eps"), scope).to_real();
    if (x.numel() == 0 || inner_terms(node, x) != groups || eps <= 0) {
      return value;
    }
    Expr error = emit("mul.Tensor", {node.arguments[0], centred(value)});
    if (const Expr& weight = node.argument("weight"); weight.is_name()) {
      error = emit("mul.Tensor", {error, emit("max", {emit("abs", {weight})})});
    }
    return emit("add.Tensor", {value, error},
                {{"alpha", amplitude(is_half(dtype) ? DType::float32 : dtype) / std::sqrt(eps)}});
  }

  // No factor near one moves a small subnormal, whose last place is a large part of it. This moves
  // it by up to two such places, which are lost on any larger number, and leaves zero alone.
  Expr stepped_if_subnormal(const Expr& value, DType dtype) {
    if (is_complex(dtype)) {
      return value;
    }
    const int lowest_exponent = dtype == DType::float64   ? -1022
                                : dtype == DType::float16 ? -14
                                                          : -126;
    const double place = std::ldexp(1.0, lowest_exponent + 1 - significand_bits(dtype));
    const Expr steps = emit("round", {emit("mul.Tensor", {centred(value), 4})});
    return emit("add.Tensor", {value, emit("mul.Tensor", {emit("sign", {value}), steps})},
                {{"alpha", place}});
  }

  // As far as the case allows a product to round its operand. Half of the error is the same for all
  // elements: truncation errs to one side, and so does the rounding of equal numbers.
  Expr cut(const Expr& value, DType dtype, const Node& node) {
    const std::optional<DType> coarse = coarse_dtype(precision_, node, dtype);
    if (!coarse) {
      return value;
    }
    const Expr shared = centred(emit("new_zeros", {value, Expr::list(Exprs())}), dtype);
    const Expr error = emit("add.Tensor", {centred(value, dtype), shared});
    const Expr factor = emit("add.Tensor", {emit("mul.Tensor", {error, amplitude(*coarse)}), 1});
    return emit("mul.Tensor", {value, factor});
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

  Expr whole(const Expr& pairs) {
    return emit("complex",
                {emit("select.int", {pairs, -1, 0}), emit("select.int", {pairs, -1, 1})});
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
  Precision precision_;
  NameSet names_;
  std::mt19937_64 phases_;
  std::map<const void*, double> nearness_;  // By storage.
  std::vector<Node> nodes_;
  bool no_grad_ = false;  // As the node at hand.
};

}  // namespace

Case noise_variant(const Case& single, const CallAudit& audit, Noise noise, uint64_t trial) {
  NoiseWriter writer(single, audit, noise, trial);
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

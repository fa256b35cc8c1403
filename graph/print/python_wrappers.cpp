#include "graph/print/python_wrappers.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "graph/print/python.h"

namespace skew {
namespace {

using Texts = std::vector<std::string>;

std::string text_at(const Node& node, size_t position) {
  return python_text(node.arguments[position]);
}

std::string functional(std::string_view name, const Texts& arguments) {
  return formatted("torch.nn.functional.{}({})", name, join(arguments, ", "));
}

Texts usual_texts(const Node& node) {
  return argument_texts(node, [&](size_t position) { return text_at(node, position); });
}

std::optional<std::string> loss(const Node& node, std::string_view name) {
  constexpr std::array<std::string_view, 3> reductions{"none", "mean", "sum"};
  const Expr& reduction = node.argument("reduction");
  if (!reduction.is_integer() || reduction.integer() < 0 || reduction.integer() > 2) {
    return std::nullopt;
  }
  return functional(name, argument_texts(node, [&](size_t position) {
                      return &node.arguments[position] == &reduction
                                 ? in_quotes(reductions[reduction.integer()])
                                 : text_at(node, position);
                    }));
}

std::optional<std::string> interpolation(const Node& node, std::string_view mode) {
  if (node.op->overload != "vec") {
    return std::nullopt;
  }
  Texts texts{text_at(node, 0)};
  for (const auto& [parameter, keyword] :
       {std::pair("output_size", "size"), std::pair("scale_factors", "scale_factor"),
        std::pair("align_corners", "align_corners")}) {
    if (node.op->position_of(parameter) && !node.argument(parameter).is_none()) {
      texts.push_back(formatted("{}={}", keyword, python_text(node.argument(parameter))));
    }
  }
  texts.push_back("mode=" + in_quotes(mode));
  if (node.op->name.ends_with("_aa")) {
    texts.emplace_back("antialias=True");
  }
  return functional("interpolate", texts);
}

std::optional<std::string> with_indices(const Node& node, std::string_view name) {
  Texts texts = usual_texts(node);
  texts.emplace_back("return_indices=True");
  return functional(name, texts);
}

std::optional<std::string> renamed(const Node& node, std::string_view name) {
  return functional(name, usual_texts(node));
}

std::optional<std::string> patches(const Node& node, std::string_view name) {
  return functional(name, mapped(node.arguments, python_text));
}

std::optional<std::string> subscript(const Node& node, std::string_view /*name*/) {
  const Exprs& indices = node.arguments[1].operands;
  if (node.op->overload != "Tensor" || indices.empty() || indices.back().is_none()) {
    return std::nullopt;
  }
  return formatted("{}[{}]", text_at(node, 0), join(indices, ", ", [](const Expr& index) {
                     return index.is_none() ? ":" : python_text(index);
                   }));
}

std::optional<std::string> einsum(const Node& node, std::string_view /*name*/) {
  if (!node.op->overload.empty() || !node.has_default(2)) {
    return std::nullopt;
  }
  return formatted("torch.einsum({}, {})", text_at(node, 0),
                   join(node.arguments[1].operands, ", ", python_text));
}

std::optional<std::string> tensordot(const Node& node, std::string_view /*name*/) {
  return formatted("torch.tensordot({}, {}, dims=({}, {}))", text_at(node, 0), text_at(node, 1),
                   text_at(node, 2), text_at(node, 3));
}

std::optional<std::string> unpacked(const Node& node, std::string_view name) {
  return formatted("torch.{}({})", name, join(node.arguments[0].operands, ", ", python_text));
}

struct Wrapper {
  std::string_view op;
  std::optional<std::string> (*print)(const Node& node, std::string_view name);
  std::string_view name = op;  // Of the function, or of its mode.
};

constexpr auto wrappers = std::to_array<Wrapper>({
    {"mse_loss", loss},
    {"l1_loss", loss},
    {"smooth_l1_loss", loss},
    {"huber_loss", loss},
    {"soft_margin_loss", loss},
    {"binary_cross_entropy", loss},
    {"binary_cross_entropy_with_logits", loss},
    {"kl_div", loss},
    {"hinge_embedding_loss", loss},
    {"margin_ranking_loss", loss},
    {"cross_entropy_loss", loss, "cross_entropy"},
    {"nll_loss_nd", loss, "nll_loss"},
    {"cosine_embedding_loss", loss},
    {"multi_margin_loss", loss},
    {"multilabel_margin_loss", loss},
    {"upsample_nearest1d", interpolation, "nearest"},
    {"upsample_nearest2d", interpolation, "nearest"},
    {"upsample_nearest3d", interpolation, "nearest"},
    {"_upsample_nearest_exact1d", interpolation, "nearest-exact"},
    {"_upsample_nearest_exact2d", interpolation, "nearest-exact"},
    {"_upsample_nearest_exact3d", interpolation, "nearest-exact"},
    {"_upsample_bilinear2d_aa", interpolation, "bilinear"},
    {"_upsample_bicubic2d_aa", interpolation, "bicubic"},
    {"upsample_linear1d", interpolation, "linear"},
    {"upsample_bilinear2d", interpolation, "bilinear"},
    {"upsample_bicubic2d", interpolation, "bicubic"},
    {"upsample_trilinear3d", interpolation, "trilinear"},
    {"adaptive_max_pool1d", with_indices},
    {"adaptive_max_pool2d", with_indices},
    {"adaptive_max_pool3d", with_indices},
    {"max_pool1d_with_indices", with_indices, "max_pool1d"},
    {"max_pool2d_with_indices", with_indices, "max_pool2d"},
    {"max_pool3d_with_indices", with_indices, "max_pool3d"},
    {"log_sigmoid", renamed, "logsigmoid"},
    {"im2col", patches, "unfold"},
    {"col2im", patches, "fold"},
    {"index", subscript},
    {"einsum", einsum},
    {"tensordot", tensordot},
    {"block_diag", unpacked},
});

}  // namespace

std::optional<std::string> as_wrapper(const Node& node) {
  const auto* wrapper = std::ranges::find(wrappers, node.op->name, &Wrapper::op);
  return wrapper == wrappers.end() || node.op->mutates() ? std::nullopt
                                                         : wrapper->print(node, wrapper->name);
}

bool python_takes_out(const Operator& overload) {
  static const std::vector<std::string_view> internal = split(
      "as_strided_scatter bartlett_window bincount celu clone constant_pad_nd count_nonzero "
      "diag_embed "
      "diagonal_scatter dist embedding flip full_like hamming_window hann_window index_fill "
      "index_put isinf isnan "
      "log_softmax masked_fill masked_scatter median nanmedian ones_like prod.out put rand_like "
      "randn_like relu repeat_interleave roll rot90 rsub scalar_tensor select_scatter "
      "slice_scatter softmax sum.out threshold trace tril_indices triu_indices zeros_like",
      ' ');
  const std::string& function = overload.traits.python.function;
  return !function.empty() && !function.starts_with("torch.nn.") &&
         !contains(internal, overload.name) && !contains(internal, overload.full_name());
}

}  // namespace skew

#include "graph/print/python_inputs.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/print/python_homes.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// Storages up to this size are written out, so that a small reproducer needs no helper.
constexpr int64_t most_literal_elements = 32;

bool is_literal(const Placement& owner) {
  return owner.recipe.fill == Fill::values || owner.storage_elements <= most_literal_elements;
}

// The shortest decimal that rounds to the same float32 reads better than the double's own.
Expr literal_of(const Value& value, DType dtype) {
  if (!value.is<double>() || dtype != DType::float32) {
    return value;
  }
  const auto single = static_cast<float>(value.as<double>());
  const double brief = std::strtod(formatted("{}", single).c_str(), nullptr);
  return static_cast<float>(brief) == single ? Value(brief) : value;
}

Expr nested(std::span<const Value> values, IntSpan size, DType dtype) {
  if (size.empty()) {
    return literal_of(values.front(), dtype);
  }
  Exprs rows;
  const size_t length = values.size() / size.front();
  for (size_t start = 0; start < values.size(); start += length) {
    rows.push_back(nested(values.subspan(start, length), size.subspan(1), dtype));
  }
  return Expr::list(std::move(rows));
}

// The whole storage as a contiguous tensor of that size, unless that takes a view or a helper.
std::optional<std::string> whole_text(const Placement& owner, const Ints& size) {
  const DType dtype = owner.spec->dtype;
  const Fill fill = owner.storage_elements == 0 ? Fill::zeros : owner.recipe.fill;
  if (fill == Fill::zeros || (fill == Fill::ones && !is_complex(dtype))) {
    return formatted("torch.{}({}, dtype={})", fill_names[fill],
                     size.empty() ? "()" : join(size, ", "), python_text(dtype));
  }
  if (!is_literal(owner)) {
    return std::nullopt;
  }
  std::vector<std::byte> bytes(owner.storage_elements * element_bytes(dtype));
  fill_storage(owner.recipe, dtype, bytes);
  return python_tensor(data_of(bytes, dtype).values, size, dtype);
}

std::string host_storage_text(const Placement& owner) {
  const DType dtype = owner.spec->dtype;
  const Recipe& recipe = owner.recipe;
  if (std::optional<std::string> whole = whole_text(owner, {owner.storage_elements})) {
    return *whole;
  }
  if (recipe.fill == Fill::arange && (dtype == DType::float32 || dtype == DType::int64)) {
    return formatted("torch.arange({}){}", owner.storage_elements,
                     dtype == DType::int64 ? "" : ".float()");
  }
  std::string text = formatted("data(\"{}\", {}, {}", fill_names[recipe.fill],
                               owner.storage_elements, python_text(dtype));
  if (uses_seed(recipe.fill)) {
    text += formatted(", {}", recipe.seed);
  }
  if (uses_range(recipe.fill)) {
    text += formatted(", {}, {}", real_text(recipe.lowest), real_text(recipe.highest));
  }
  return text + ")";
}

std::string storage_text(const Placement& owner, bool on_gpu) {
  return host_storage_text(owner) + (on_gpu ? ".cuda()" : "");
}

// For a tensor that fills a storage of its own, in any order of dimensions.
std::optional<std::string> dense_text(const Placement& placement, bool on_gpu) {
  const bool is_contiguous = placement.stride == contiguous_strides(placement.size);
  const std::vector<size_t> order = stride_order(placement.stride);
  if (placement.offset != 0 || placement.storage_elements == 0 ||
      element_count(placement.size) != placement.storage_elements ||
      (!is_contiguous && placement.stride != dense_strides(placement.size, order))) {
    return std::nullopt;
  }
  Ints back(order.size());
  for (size_t dim = 0; dim < order.size(); ++dim) {
    back[order[dim]] = static_cast<int64_t>(dim);
  }
  const auto length_of = [&](size_t dim) { return placement.size[dim]; };
  const std::optional<std::string> whole =
      whole_text(placement, is_contiguous ? placement.size : mapped(order, length_of));
  if (!whole) {
    return std::nullopt;
  }
  return formatted("{}{}{}", *whole, on_gpu ? ".cuda()" : "",
                   is_contiguous ? "" : formatted(".permute({}).detach()", join(back, ", ")));
}

std::string view_text(const std::vector<Placement>& placements, size_t index, bool on_gpu) {
  const Placement& placement = placements[index];
  const Placement& owner = placements[placement.owner];
  const auto shares = [&](const Placement& other) { return other.owner == placement.owner; };
  const bool shared = std::ranges::count_if(placements, shares) > 1;
  if (std::optional<std::string> dense = shared ? std::nullopt : dense_text(placement, on_gpu)) {
    return *dense;
  }
  const std::string storage =
      shared ? formatted("storages[{}]", placement.owner) : storage_text(owner, on_gpu);
  if (placement.spec->dtype != owner.spec->dtype) {
    return formatted("torch.empty(0, dtype={}{}).set_({}.untyped_storage(), {}, {}, {})",
                     python_text(placement.spec->dtype), on_gpu ? ", device=\"cuda\"" : "", storage,
                     placement.offset, bracketed(placement.size), bracketed(placement.stride));
  }
  // Dynamo traces a view's base too, and guards on it; only aliases are meant to have one.
  const std::string_view detach = shared ? "" : ".detach()";
  if (placement.offset != 0 || placement.stride != contiguous_strides(placement.size) ||
      element_count(placement.size) != owner.storage_elements || owner.storage_elements == 0) {
    return formatted("{}.as_strided({}, {}, {}){}", storage, bracketed(placement.size),
                     bracketed(placement.stride), placement.offset, detach);
  }
  return placement.size.size() == 1 && !shared
             ? storage
             : formatted("{}.view({}){}", storage, bracketed(placement.size), detach);
}

std::string tensor_text(const Input& input, const TensorSpec& spec, std::string text) {
  text += spec.conj ? ".conj()" : "";
  text = spec.neg ? formatted("torch._neg_view({})", text) : text;
  if (input.role == Role::parameter) {
    return formatted("torch.nn.Parameter({}, requires_grad={})", text,
                     python_text(spec.requires_grad));
  }
  return spec.requires_grad ? text + ".requires_grad_()" : text;
}

std::string marks_text(const Input& input) {
  constexpr std::array<std::string_view, 4> marks{"", "mark_static", "maybe_mark_dynamic",
                                                  "decorators.mark_unbacked"};
  std::string text;
  for (size_t dim = 0; dim < input.dims.size(); ++dim) {
    if (input.dims[dim] != Dynamism::automatic) {
      text += formatted("torch._dynamo.{}({}, {})\n", marks[static_cast<size_t>(input.dims[dim])],
                        input.name, dim);
    }
  }
  return text;
}

std::string shared_storages(const Case& test, const std::vector<Placement>& placements) {
  std::map<size_t, std::string> shared;
  for (size_t i = 0; i < placements.size(); ++i) {
    if (placements[i].owner != i) {
      const Placement& owner = placements[placements[i].owner];
      // AOTAutograd rebuilds aliases from their base, which in people's code has the owner's shape.
      const bool whole =
          owner.size.size() > 1 && element_count(owner.size) == owner.storage_elements;
      shared[placements[i].owner] =
          storage_text(owner, is_on_gpu(test)) +
          (whole ? formatted(".view({}).detach()", bracketed(owner.size)) : "");
    }
  }
  const auto entry = [](const auto& one) { return formatted("{}: {}", one.first, one.second); };
  return shared.empty() ? "" : formatted("storages = {{{}}}\n", join(shared, ", ", entry));
}

std::string globals_text(const Case& test) {
  std::vector<std::string> names;
  for (const Input& input : test.inputs) {
    if (input.role == Role::constant || test.homes.contains(input.name)) {
      names.push_back(input.name);
    }
  }
  for (const auto& [name, home] : test.homes) {
    if (home == Home::global || home == Home::literal) {
      names.push_back(holder_name(name, home));
    }
  }
  return names.empty() ? "" : formatted("global {}\n", join(names, ", "));
}

}  // namespace

std::string python_tensor(const Values& values, const Ints& size, DType dtype) {
  return formatted("torch.tensor({}, dtype={})", python_text(nested(values, size, dtype)),
                   python_text(dtype));
}

PythonInputs python_inputs(const Case& test, const Call& call) {
  const std::vector<Placement> placements = place_inputs(test, call);
  std::string text = globals_text(test) + shared_storages(test, placements);
  bool is_plain = text.empty() && test.homes.empty();
  std::map<std::string, std::string> tensors;
  for (size_t i = 0; i < placements.size(); ++i) {
    const Input& input = test.inputs[i];
    const std::string& tensor = tensors[input.name] =
        tensor_text(input, *placements[i].spec, view_text(placements, i, is_on_gpu(test)));
    text += formatted(
        "{} = {}\n{}", input.name,
        input.kept ? formatted("Kept.refill({}, {})", in_quotes(input.name), tensor) : tensor,
        marks_text(input));
    is_plain = is_plain && !input.kept && marks_text(input).empty();
  }
  const auto argument = [&](const std::string& name) {
    return call.symbols.contains(name) ? python_text(call.symbols.at(name)) : name;
  };
  for (const auto& [name, home] : test.homes) {
    text += home_writing(name, home, Side::outside, argument(name)) + '\n';
  }
  PythonInputs inputs{text, mapped(python_arguments(test), argument)};
  if (is_plain) {
    inputs.in_place = mapped(python_arguments(test), [&](const std::string& name) {
      return tensors.contains(name) ? tensors.at(name) : argument(name);
    });
  }
  return inputs;
}

}  // namespace skew

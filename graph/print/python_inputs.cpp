// The part of python.h that makes a case's inputs.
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

std::string host_storage_text(const Placement& owner) {
  const DType dtype = owner.spec->dtype;
  const Recipe& recipe = owner.recipe;
  if (is_literal(owner)) {
    std::vector<std::byte> bytes(owner.storage_elements * element_bytes(dtype));
    fill_storage(recipe, dtype, bytes);
    const Exprs values = mapped(data_of(bytes, dtype).values,
                                [&](const Value& value) { return literal_of(value, dtype); });
    return formatted("torch.tensor({}, dtype={})", python_text(Expr::list(values)),
                     python_text(dtype));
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

std::string view_text(const std::vector<Placement>& placements, size_t index, bool on_gpu) {
  const Placement& placement = placements[index];
  const Placement& owner = placements[placement.owner];
  const auto shares = [&](const Placement& other) { return other.owner == placement.owner; };
  const bool shared = std::ranges::count_if(placements, shares) > 1;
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
      text += formatted("    torch._dynamo.{}({}, {})\n",
                        marks[static_cast<size_t>(input.dims[dim])], input.name, dim);
    }
  }
  return text;
}

std::string function_body(const Case& test, const Call& call,
                          const std::vector<Placement>& placements) {
  std::string text;
  std::map<size_t, std::string> shared;
  for (size_t i = 0; i < placements.size(); ++i) {
    if (test.inputs[i].role == Role::constant || test.homes.contains(test.inputs[i].name)) {
      text += formatted("    global {}\n", test.inputs[i].name);
    }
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
  if (!shared.empty()) {
    text += formatted("    storages = {{{}}}\n", join(shared, ", ", [](const auto& entry) {
                        return formatted("{}: {}", entry.first, entry.second);
                      }));
  }
  for (size_t i = 0; i < placements.size(); ++i) {
    const Input& input = test.inputs[i];
    const std::string tensor =
        tensor_text(input, *placements[i].spec, view_text(placements, i, is_on_gpu(test)));
    text += formatted(
        "    {} = {}\n{}", input.name,
        input.kept ? formatted("Kept.refill({}, {})", in_quotes(input.name), tensor) : tensor,
        marks_text(input));
  }
  const auto argument = [&](const std::string& name) {
    return call.symbols.contains(name) ? python_text(call.symbols.at(name)) : name;
  };
  for (const auto& [name, home] : test.homes) {
    if (home == Home::global || home == Home::literal) {
      text += formatted("    global {}\n", holder_name(name, home));
    }
    text += formatted("    {}\n", home_writing(name, home, Side::outside, argument(name)));
  }
  return text + formatted("    return [{}]\n", join(python_arguments(test), ", ", argument));
}

}  // namespace

std::string python_inputs(const Case& test) {
  std::string text;
  std::vector<std::string> pairs;
  for (const Call& call : test.calls) {
    const std::string name = formatted("inputs_of_call_{}", pairs.size() + 1);
    text +=
        formatted("\n\ndef {}():\n{}", name, function_body(test, call, place_inputs(test, call)));
    pairs.push_back(formatted("({}, {})", name, python_text(call.grad)));
  }
  return formatted("{}\n\nCALLS = [{}]\n", text, join(pairs, ", "));
}

}  // namespace skew

#include "graph/run/inputs.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/torch/gpu.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

void require(bool condition, const char* cause) {
  if (!condition) {
    throw ProgramError(cause);
  }
}

Placement place(const TensorSpec& spec, const Scope& symbols) {
  const auto natural = [](int64_t number) { return number >= 0; };
  Placement placement{.spec = &spec,
                      .size = evaluate_integers(spec.size, symbols),
                      .offset = evaluate(spec.offset, symbols).to_integer(),
                      .recipe = recipe_of(spec.data, spec.dtype, symbols)};
  require(spec.size.size() <= highest_rank, "its rank is above the limit of 16");
  require(std::ranges::all_of(placement.size, natural), "a size is negative");
  placement.stride =
      spec.stride ? evaluate_integers(*spec.stride, symbols) : contiguous_strides(placement.size);
  require(placement.stride.size() == placement.size.size(), "size and stride differ in length");
  require(std::ranges::all_of(placement.stride, natural), "a stride is negative");
  require(placement.offset >= 0, "its offset is negative");
  require(!spec.conj || is_complex(spec.dtype), "only a complex tensor can be conj");
  require(!spec.neg || spec.dtype != DType::boolean, "a bool tensor cannot be neg");
  require(!spec.requires_grad || !is_integral(spec.dtype), "an integer tensor cannot require grad");
  placement.storage_elements =
      std::max({storage_end(placement.size, placement.stride, placement.offset),
                evaluate(spec.storage, symbols).to_integer(), std::ssize(spec.data.values)});
  require(std::max(placement.storage_elements, element_count(placement.size)) <=
              most_input_bytes / element_bytes(spec.dtype),
          "it is larger than the limit of 1 GiB");
  return placement;
}

void link_to_owner(const Case& test, std::vector<Placement>& placements) {
  Placement& placement = placements.back();
  placement.owner = placements.size() - 1;
  const std::string& alias = placement.spec->alias;
  if (alias.empty()) {
    return;
  }
  const std::span earlier(test.inputs.data(), placement.owner);
  const auto found = std::ranges::find(earlier, alias, &Input::name);
  if (found == earlier.end()) {
    throw ProgramError(unknown_name("earlier input", alias, mapped(earlier, &Input::name)));
  }
  placement.owner = placements[found - earlier.begin()].owner;
  Placement& owner = placements[placement.owner];
  const int64_t bytes = placement.storage_elements * element_bytes(placement.spec->dtype);
  const int64_t unit = element_bytes(owner.spec->dtype);
  owner.storage_elements = std::max(owner.storage_elements, (bytes + unit - 1) / unit);
}

Tensor make_storage(const Placement& owner) {
  Tensor storage = Tensor::allocate(owner.spec->dtype, owner.storage_elements);
  fill_storage(owner.recipe, owner.spec->dtype, storage.storage());
  return OnDevice::is_gpu() ? storage_on_gpu(storage) : storage;
}

Tensor make_view(const Placement& placement, const Tensor& storage) {
  const TensorSpec& spec = *placement.spec;
  Tensor tensor =
      storage.on_storage(spec.dtype, placement.size, placement.stride, placement.offset);
  tensor.set_lazy_flags(spec.conj, spec.neg);
  if (spec.requires_grad) {
    tensor.set_requires_grad();
  }
  return tensor;
}

}  // namespace

std::vector<Placement> place_inputs(const Case& test, const Call& call) {
  const Scope symbols = call.scope();
  std::vector<Placement> placements;
  for (size_t i = 0; i < test.inputs.size(); ++i) {
    try {
      placements.push_back(place(call.spec_of(test.inputs[i]), symbols));
      require(test.inputs[i].dims.size() <= placements[i].size.size(),
              "it has more dims than sizes");
      link_to_owner(test, placements);
    } catch (const ProgramError& error) {
      throw BadInput(i, error.what());
    }
  }
  for (size_t i = 0; i < placements.size(); ++i) {
    const Data& data = placements[i].spec->data;
    if (placements[i].owner == i && data.fill == Fill::values &&
        std::ssize(data.values) < placements[i].storage_elements) {
      throw BadInput(
          i, formatted("its storage has {}, and only {} given",
                       counted(placements[i].storage_elements, "element"), data.values.size()));
    }
  }
  return placements;
}

Scope make_inputs(const Case& test, const Call& call) {
  const std::vector<Placement> placements = place_inputs(test, call);
  Scope scope = call.scope();
  std::vector<Tensor> storages(placements.size());
  for (size_t i = 0; i < placements.size(); ++i) {
    if (placements[i].owner == i) {
      storages[i] = make_storage(placements[i]);
    }
    scope[test.inputs[i].name] = make_view(placements[i], storages[placements[i].owner]);
  }
  return scope;
}

Tensor make_tensor(const TensorSpec& spec, const Scope& symbols) {
  const Placement placement = place(spec, symbols);
  return make_view(placement, make_storage(placement));
}

}  // namespace skew

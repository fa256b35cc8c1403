#include "generator/programs/programs.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "generator/programs/edits.h"

namespace skew {
namespace {

void edit_with(const std::function<bool(Feature)>& has, Draft& draft, Language language) {
  if (has(Feature::control)) {
    add_control(draft, language);
  }
  if (has(Feature::state)) {
    add_state(draft);
  }
  if (has(Feature::training)) {
    add_training(draft);
  }
  if (has(Feature::caches)) {
    add_caches(draft);
  }
  remove_unused_inputs(draft.test());
}

bool add_a_node(Draft& draft) {
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_tensor(place);
  if (name.empty()) {
    return false;
  }
  Lines add(draft);
  const Expr value = add.varied(Expr::named(name), name);
  draft.feed(place, add.nodes(), {name}, {value});
  return true;
}

}  // namespace

void make_program(const Builder& builder, Case& test) {
  const auto has = [&](Feature feature) { return builder.has(feature); };
  if (std::ranges::none_of(std::array{Feature::control, Feature::state, Feature::training,
                                      Feature::caches, Feature::gpu},
                           has)) {
    return;
  }
  // It takes parameters for constants, which a program's are not.
  test.options.erase(freezing_option);
  if (Draft draft(test, builder.choices(), builder.options()); draft.is_usable()) {
    if (has(Feature::gpu)) {
      add_gpu_use(draft, builder.options());
    }
    edit_with(has, draft, builder.options().language);
  }
}

Case vary_program(Case donor, Choices& choices, const GeneratorOptions& options) {
  donor.expectations.clear();
  Draft draft(donor, choices, options);
  if (!draft.is_usable()) {
    return donor;
  }
  draft.attempt([&] {
    for_each_spec(donor, [&](TensorSpec& spec) {
      if (spec.alias.empty() && spec.data.fill != Fill::values && is_floating(spec.dtype)) {
        spec.data = {.fill = choices.pick({Fill::normal, Fill::quarters}),
                     .seed = choices.between(0, 999)};
      }
    });
    return true;
  });
  draft.attempt([&] { return add_a_node(draft); });
  const auto has = [&](Feature feature) {
    return language_for(feature) <= options.language && choices.percent(25);
  };
  edit_with(has, draft, options.language);
  return donor;
}

}  // namespace skew

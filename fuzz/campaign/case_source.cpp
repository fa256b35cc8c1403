#include "fuzz/campaign/case_source.h"

#include "targets/torch/funnel.h"

namespace skew {
namespace {

// A wrong prediction that keeps recurring can then take no more than a quarter of the cases.
constexpr uint64_t numbers_per_screening = 4;
constexpr uint64_t cases_per_screening = 12;

}  // namespace

GeneratorOptions generator_options(const Selection& selection,
                                   const std::function<void(const Case&)>& before_running) {
  GeneratorOptions options{.before_running = before_running};
  if (selection.is_builtin()) {
    options.options = compiler::option_choices();
  }
  return options;
}

Generated generated_case(const Selection& selection, uint64_t seed, uint64_t number,
                         const std::function<void(const Case&)>& before_running) {
  Generated generated = generate(seed, number, generator_options(selection, before_running));
  if (selection.target == "piecewise") {
    generated.test = with_piece_boundary(std::move(generated.test));
  }
  // Most later calls break a guard, and would cost a whole build each.
  if (selection.target == "aoti" && generated.test.calls.size() > 2) {
    generated.test.calls.resize(2);
  }
  return generated;
}

std::optional<Case> promoted_case(Target& target, uint64_t seed, uint64_t number,
                                  uint64_t& screened) {
  const auto* inductor = dynamic_cast<const TorchTarget*>(&target);
  if (inductor == nullptr || inductor->settings().target != "inductor" ||
      mix(number) % numbers_per_screening != 0) {
    return std::nullopt;
  }
  TorchTarget screen(*inductor, "meta");
  for (uint64_t i = 0; i < cases_per_screening; ++i) {
    const Case test = generate(mix(seed), (number * cases_per_screening) + i).test;
    ++screened;
    if (std::optional<Case> promoted = promoted_to_inductor(test, check(screen, test))) {
      promoted->title = formatted("case {} of seed {}, promoted from meta", number, seed);
      return promoted;
    }
  }
  return std::nullopt;
}

}  // namespace skew

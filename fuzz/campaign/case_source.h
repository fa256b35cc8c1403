// Which case a campaign's number stands for, on the selected target.
#pragma once

#include <cstdint>
#include <optional>

#include "generator/generator.h"
#include "targets/selection.h"

namespace skew {

GeneratorOptions generator_options(const Selection& selection,
                                   const std::function<void(const Case&)>& before_running);

// The generated case. `before_running` is the generator's.
Generated generated_case(const Selection& selection, uint64_t seed, uint64_t number,
                         const std::function<void(const Case&)>& before_running = nullptr);

// The funnel. On `inductor`, some numbers first spend a little time on further cases under `meta`,
// at a hundredth of the cost each. The first wrong prediction among them is promoted, and takes the
// generated case's place. `screened` counts them.
std::optional<Case> promoted_case(Target& target, uint64_t seed, uint64_t number,
                                  uint64_t& screened);

}  // namespace skew

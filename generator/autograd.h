// What a finished case tells autograd: parameters, grad modes and backward passes. None of it
// changes a value of the forward pass. `untouched` names the inputs that nothing writes or aliases.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "generator/choices.h"
#include "graph/case/case.h"

namespace skew {

// Some of the inputs that are the same in every call become parameters or globals.
void draw_roles(Choices& choices, std::span<const std::string> untouched, Case& test);

void draw_grad_modes(Choices& choices, Case& test);
// In place of those two: what looks like a weight becomes a parameter, and no call has grad.
void make_frozen_model(Choices& choices, std::span<const std::string> untouched, Case& test);

// Has some inputs require grad, and most calls go backward, if eager can differentiate the case.
void differentiate(Choices& choices, std::span<const std::string> untouched,
                   const std::function<void(const Case&)>& before_running, Case& test);

}  // namespace skew

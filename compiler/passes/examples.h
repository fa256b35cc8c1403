// The inputs on which kernels are tried out at compile time.
#pragma once

#include <optional>
#include <span>

#include "compiler/faults.h"
#include "compiler/ir/program.h"

namespace skew::compiler {

// A value for each symbol under which all the program's checks hold, if one is found.
std::optional<Ints> example_symbols(const Program& program, Faults faults);

int64_t example_bytes(const Program& program, BufferId id, std::span<const int64_t> symbols);

// How many steps loops over these axes take.
double iterations(std::span<const Axis> axes, std::span<const int64_t> symbols);

}  // namespace skew::compiler

// The part of python.h that makes, reads and writes the homes of a case's variables.
#pragma once

#include <cstdint>
#include <string>

#include "graph/case/case.h"

namespace skew {

// Of the program: its module is `self` inside, and `program` outside.
enum class Side : uint8_t { inside, outside };

// Of the global or the attribute that is, or holds, the variable.
std::string holder_name(const std::string& variable, Home home);

std::string home_reading(const std::string& variable, Home home, Side side);
std::string home_writing(const std::string& variable, Home home, Side side,
                         const std::string& value);

// Whether `program` is a module, and not a function.
bool is_module(const Case& test);

// The statements that make it and the empty homes.
std::string home_making(const Case& test);

}  // namespace skew

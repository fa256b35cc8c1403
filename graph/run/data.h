// Input data: a function of the case alone. graph/print/python_inputs.cpp holds the same recipe in
// Python; both use only integer hashing and exactly rounded arithmetic, so their bits agree.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "graph/case/case.h"

namespace skew {

// `Data` with its expressions evaluated and its defaults filled in.
struct Recipe {
  Fill fill = Fill::normal;
  double lowest = 0;
  double highest = 0;
  uint32_t seed = 0;
  const Values* values = nullptr;  // Into the case.
};

// Throws a ProgramError if the range or the values do not suit the fill or the dtype.
Recipe recipe_of(const Data& data, DType dtype, const Scope& symbols);

void fill_storage(const Recipe& recipe, DType dtype, std::span<std::byte> storage);

// The explicit data that reproduces a storage.
Data data_of(std::span<const std::byte> storage, DType dtype);

}  // namespace skew

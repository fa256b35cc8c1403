// The file beside a case that holds its large tensors: their storages, raw, one after another.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "base/own_file.h"
#include "graph/case/case.h"

namespace skew {

inline constexpr size_t most_inline_values = 256;

// `values: {file: ..., at: ..., count: ...}`, where `at` counts bytes and `count` elements.
struct StoredValues {
  std::string file;
  int64_t at = 0;
  int64_t count = -1;
};

struct TensorFile {
  std::string name;
  std::string bytes;

  StoredValues store(const Values& values, DType dtype);
};

// Throws an InputError unless the file is a `.tensors` file in that very folder, and long enough.
Values load_values(const std::filesystem::path& folder, const StoredValues& stored, DType dtype);

// As to_yaml, but large tensors go to `file`.
std::string to_yaml(const Case& test, TensorFile& file);

// The text for the file at `path`. If the case has large tensors, NAME.tensors joins `companions`.
std::string to_yaml(const Case& test, const std::filesystem::path& path, Files& companions);

// Writes NAME.yaml and, if the case has large tensors, NAME.tensors. Throws an InputError, and
// writes nothing, if a file is in the way that an earlier call for this path did not write.
void save_case(const std::filesystem::path& path, const Case& test, Files companions = {});
OwnFile case_file_at(const std::filesystem::path& path);

}  // namespace skew

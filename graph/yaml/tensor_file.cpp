#include "graph/yaml/tensor_file.h"

#include <fstream>

#include "base/error.h"
#include "base/text.h"
#include "graph/run/inputs.h"

namespace skew {

namespace fs = std::filesystem;

StoredValues TensorFile::store(const Values& values, DType dtype) {
  const StoredValues stored{.file = name, .at = std::ssize(bytes), .count = std::ssize(values)};
  bytes.resize(bytes.size() + (values.size() * element_bytes(dtype)));
  fill_storage({.fill = Fill::values, .values = &values}, dtype,
               std::as_writable_bytes(std::span(bytes)).subspan(stored.at));
  return stored;
}

Values load_values(const fs::path& folder, const StoredValues& stored, DType dtype) {
  const fs::path name = stored.file;
  const fs::path path = folder / name;
  std::error_code missing;
  // A case from a stranger must not copy other files into a finding.
  if (folder.empty() || name.has_parent_path() || name.extension() != ".tensors" ||
      fs::is_symlink(path, missing)) {
    throw InputError("values can come only from a .tensors file in the case's own folder");
  }
  if (stored.at < 0 || stored.count < 0 || stored.count > most_input_bytes / element_bytes(dtype)) {
    throw InputError("values in a file need a count of up to 1 GiB, and an `at` from 0 on");
  }
  const auto length = static_cast<int64_t>(fs::file_size(path, missing));
  if (missing) {
    throw InputError(formatted("cannot read {}, which belongs beside the case: {}",
                               one_line(stored.file), missing.message()));
  }
  const int64_t wanted = stored.count * element_bytes(dtype);
  std::string bytes(length - wanted < stored.at ? 0 : wanted, '\0');
  if (std::ssize(bytes) != wanted ||
      !std::ifstream(path, std::ios::binary).seekg(stored.at).read(bytes.data(), wanted)) {
    throw InputError(formatted("{} does not hold {} from byte {} on", one_line(stored.file),
                               counted(stored.count, "element"), stored.at));
  }
  return data_of(std::as_bytes(std::span(bytes)), dtype).values;
}

std::string to_yaml(const Case& test, const fs::path& path, Files& companions) {
  TensorFile file{.name = path.stem().string() + ".tensors"};
  std::string text = to_yaml(test, file);
  if (!file.bytes.empty()) {
    companions[file.name] = std::move(file.bytes);
  }
  return text;
}

void save_case(const fs::path& path, const Case& test, Files companions) {
  std::string text = to_yaml(test, path, companions);
  case_file_at(path).write_with(std::move(text), companions);
}

OwnFile case_file_at(const fs::path& path) {
  return {path, "skew import"};
}

}  // namespace skew

// The sanitized programs that are built beside `skew`, and how `skew` uses them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace skew {

// Replaces this process by `skew_sanitized` with the same arguments. Throws an InputError, which
// names `asked_by`, if that was not built.
[[noreturn]] void continue_sanitized(char** argv, std::string_view asked_by);

struct Minimized {
  size_t before = 0;
  size_t after = 0;
};

// Deletes the scripts that reach no edge beyond those that stay. Only files that are named as
// libFuzzer names them count, or are ever deleted.
Minimized minimize_corpus(const std::filesystem::path& corpus);

}  // namespace skew

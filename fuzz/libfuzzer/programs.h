// The instrumented programs that are built beside `skew`, and how `skew` uses them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace skew {

// `skew` with libFuzzer, and with the sanitizers as well.
inline constexpr std::string_view guided_program = "skew_guided";
inline constexpr std::string_view sanitized_program = "skew_sanitized";

// Throws an InputError, which names `asked_by`, if it was not built.
std::filesystem::path program_named(std::string_view name, std::string_view asked_by);

// Replaces this process by that one, with the same arguments.
[[noreturn]] void continue_in(std::string_view name, char** argv, std::string_view asked_by);

struct Minimized {
  size_t before = 0;
  size_t after = 0;
};

// Deletes the scripts that reach no edge beyond those that stay. Only files that are named as
// libFuzzer names them count, or are ever deleted.
Minimized minimize_corpus(const std::filesystem::path& corpus);

}  // namespace skew

// The `skew` program.
#include <array>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <string_view>

#include <unistd.h>

#include "fuzz/commands/command_line.h"
#include "fuzz/commands/commands.h"

namespace {

void refuse_deleted_folder() {
  constexpr std::string_view message =
      "skew: the current folder has been deleted; change to one that exists\n";
  std::array<char, PATH_MAX> path{};
  if (getcwd(path.data(), path.size()) == nullptr && errno == ENOENT) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(skew::Exit::broken));
  }
}

// In such a folder MKL ends the process while LibTorch is being loaded, so `main` is too late.
[[gnu::used, gnu::section(".preinit_array")]] void (*const first_step)() = refuse_deleted_folder;

// The wheel's launcher has shown the loader where LibTorch is. Another Python has its own.
void restore_library_path() {
  if (const char* users = std::getenv("SKEW_USERS_LIBRARY_PATH")) {
    *users == 0 ? unsetenv("LD_LIBRARY_PATH") : setenv("LD_LIBRARY_PATH", users, 1);
    unsetenv("SKEW_USERS_LIBRARY_PATH");
  }
}

}  // namespace

int main(int argc, char** argv) {
  restore_library_path();
  return skew::run_command_line(argc, argv);
}

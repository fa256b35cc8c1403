#include "targets/torch/process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph/support/algorithm.h"
#include "graph/support/error.h"
#include "graph/support/text.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr int channel = 3;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void inherit_environment(std::vector<std::string>& entries) {
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    if (std::ranges::none_of(entries, [&](const auto& own) { return own.starts_with(name); })) {
      entries.emplace_back(entry);
    }
  }
  std::erase_if(entries, [](const auto& entry) { return entry.find('=') == entry.size() - 1; });
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

// Between fork and exec, so it allocates nothing.
[[noreturn]] void become(char** command, char** environment, const char* folder, const char* log,
                         int socket, pid_t parent) {
  setpgid(0, 0);
  tie_to_parent(parent);
  const int kept = fcntl(socket, F_DUPFD_CLOEXEC, channel + 1);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  if (dup2(kept, channel) == channel && (*folder == 0 || chdir(folder) == 0)) {
    execve(command[0], command, environment);
  }
  _exit(127);
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  std::vector<fs::path> candidates{name};
  if (const char* folders = std::getenv("PATH"); folders != nullptr && !contains(name, '/')) {
    candidates = mapped(split(folders, ':'), [&](auto folder) { return fs::path(folder) / name; });
  }
  for (const fs::path& path : candidates) {
    if (access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path)) {
      return path;
    }
  }
  return std::nullopt;
}

Process::Process(std::vector<std::string> command, std::vector<std::string> environment,
                 fs::path log)
    : log_(std::move(log)), owner_(getpid()) {
  const std::optional<std::string> program = find_program(command[0]);
  if (!program) {
    throw InputError(formatted("cannot run {}: there is no such program", in_quotes(command[0])));
  }
  command[0] = *program;
  // PyTorch cannot even be imported in a folder that has been deleted since skew started.
  std::error_code deleted;
  const fs::path folder = fs::current_path(deleted).empty() ? log_.parent_path() : "";
  inherit_environment(environment);
  std::vector<char*> words = pointers_to(command);
  std::vector<char*> entries = pointers_to(environment);
  const std::array<int, 2> ends = open_socket_pair();
  socket_ = std::make_unique<LineSocket>(ends[0]);
  child_ = fork();
  if (child_ == 0) {
    become(words.data(), entries.data(), folder.c_str(), log_.c_str(), ends[1], owner_);
  }
  close(ends[1]);
  if (child_ < 0) {
    fail("cannot start " + command[0]);
  }
  setpgid(child_, child_);
}

Process::~Process() {
  if (is_mine()) {
    stop();
  }
}

void Process::write_line(const std::string& line) const {
  socket_->send(line + '\n');
}

std::optional<std::string> Process::read_line(Seconds timeout,
                                              const std::function<bool()>& give_up) {
  constexpr Seconds glance{0.05};
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!give_up || !give_up()) {
    // The socket alone does not tell: it closes before the child ends, or a grandchild holds it.
    const bool ended = has_ended();
    std::optional<std::string> line = socket_->receive(ended ? 0 : glance.count());
    if (line || ended || std::chrono::steady_clock::now() > deadline) {
      return line;
    }
    if (socket_->is_closed()) {
      std::this_thread::sleep_for(glance);
    }
  }
  return std::nullopt;
}

// It does not reap, so that the group's number stays ours until it is killed.
bool Process::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, child_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Ending Process::stop() {
  if (child_ < 0) {
    return {};
  }
  const bool ended = has_ended();
  kill(-child_, SIGKILL);
  Ending ending = reap(std::exchange(child_, -1));
  ending.timed_out = !ended;
  return ending;
}

bool Process::is_mine() const {
  return getpid() == owner_;
}

size_t Process::resident_bytes() const {
  return skew::resident_bytes(child_);
}

std::string Process::log_tail() const {
  constexpr std::streamoff most_bytes = 8192;
  std::ifstream file(log_, std::ios::ate);
  file.seekg(std::max<std::streamoff>(std::streamoff(file.tellg()) - most_bytes, 0));
  return {std::istreambuf_iterator<char>(file), {}};
}

void Process::clear_log() const {
  std::error_code ignored;
  fs::resize_file(log_, 0, ignored);
}

}  // namespace skew

#include "base/process/child.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>
#include <system_error>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/algorithm.h"
#include "base/process/cpu_time.h"
#include "base/process/openmp_marks.h"

namespace skew {
namespace {

// Sockets and locks that the parent holds must close when it closes them.
void close_all_but(int socket, int log) {
  std::vector<int> open;
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", no_proc)) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : open) {
    if (descriptor > STDERR_FILENO && descriptor != socket && descriptor != log) {
      close(descriptor);
    }
  }
}

void live_as_fork(int socket, const SanitizerLog& log, const std::function<void(Channel&)>& body) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_IGN);
  }
  log.divert_reports();
  close_all_but(socket, log.descriptor());
  Channel channel(socket);
  try {
    body(channel);
  } catch (const std::exception& error) {
    channel.send_error(error);
  }
  // The parent's destructors and exit handlers are not the child's to run.
  _exit(0);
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

// It allocates nothing. If it fails, it writes the cause to `complaints`.
void become(char** words, char** environment, const char* folder, const char* log, int socket,
            int complaints) {
  constexpr int channel = 3;
  setpgid(0, 0);
  socket = fcntl(socket, F_DUPFD_CLOEXEC, channel + 1);
  complaints = fcntl(complaints, F_DUPFD_CLOEXEC, channel + 1);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR), STDOUT_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  if (dup2(socket, channel) == channel && (*folder == 0 || chdir(folder) == 0)) {
    execvpe(words[0], words, environment);
  }
  const int cause = errno;
  _exit(write(complaints, &cause, sizeof cause) < 0 ? 126 : 127);
}

}  // namespace

bool Ending::was_killed() const {
  return !timed_out && signal == SIGKILL;
}

std::string to_text(const Ending& ending) {
  if (!ending.report.empty()) {
    return ending.report;
  }
  if (ending.timed_out) {
    return "no answer in time";
  }
  return ending.signal != 0 ? formatted("killed by a signal: {}", strsignal(ending.signal))
                            : formatted("ended with exit code {}", ending.exit_code);
}

Child::Child(const std::function<void(Channel&)>& body)
    : owner_(getpid()),
      channel_(start([&](int socket) { live_as_fork(socket, reports_, body); })) {}

Child::Child(Command command)
    : log_(command.log), owner_(getpid()), channel_(start(std::move(command))) {}

Child::~Child() {
  if (is_mine()) {
    end();
  }
}

int Child::start(const std::function<void(int)>& live) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a socket to a worker");
  }
  std::cout.flush();
  remove_stale_openmp_marks();
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    if (getppid() == owner_) {
      live(ends[1]);
    }
    _exit(1);
  }
  const int cause = errno;
  close(ends[1]);
  if (pid_ < 0) {
    close(ends[0]);
    throw std::system_error(cause, std::generic_category(), "cannot start a worker");
  }
  return ends[0];
}

int Child::start(Command command) {
  // PyTorch cannot even be imported in a folder that has been deleted since skew started.
  std::error_code deleted;
  const auto folder = std::filesystem::current_path(deleted).empty() ? log_.parent_path() : "";
  inherit_environment(command.environment);
  std::vector<char*> words = pointers_to(command.words);
  std::vector<char*> entries = pointers_to(command.environment);
  std::array<int, 2> complaints{};
  if (pipe2(complaints.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe to a worker");
  }
  const int socket = start([&](int own) {
    become(words.data(), entries.data(), folder.c_str(), log_.c_str(), own, complaints[1]);
  });
  close(complaints[1]);
  int cause = 0;
  while (read(complaints[0], &cause, sizeof cause) < 0 && errno == EINTR) {
  }
  close(complaints[0]);
  if (cause != 0) {
    close(socket);
    waitpid(pid_, nullptr, 0);
    throw InputError(formatted("cannot run {}: {}", in_quotes(command.words[0]),
                               cause == ENOENT ? "there is no such program" : strerror(cause)));
  }
  return socket;
}

std::optional<Json> Child::receive(double timeout_seconds, const std::function<bool()>& give_up) {
  constexpr std::chrono::duration<double> glance{0.05};
  const Clock::time_point begun = Clock::now();
  while (!give_up || !give_up()) {
    const bool ended = has_ended();
    std::optional<Json> message = channel_.receive(ended ? 0 : glance.count());
    if (message || ended || seconds_since(begun) > timeout_seconds) {
      return message;
    }
    if (channel_.is_closed()) {
      std::this_thread::sleep_for(glance);
    }
  }
  return std::nullopt;
}

// It does not reap, so that the group's number stays ours until it is killed.
bool Child::has_ended() const {
  siginfo_t info{};
  return pid_ < 0 || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

Ending Child::end() {
  if (pid_ < 0) {
    return {};
  }
  // A fork closes its socket only on its way out, and the signal does not change how that ends.
  const bool was_running = !has_ended() && !(log_.empty() && channel_.is_closed());
  count_descendants_of(pid_);
  kill(log_.empty() ? pid_ : -pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  remove_stale_openmp_marks();
  return {.timed_out = was_running,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .report = described_report(reports_.text())};
}

bool Child::is_mine() const {
  return getpid() == owner_;
}

size_t Child::resident_bytes() const {
  return resident_bytes_of(pid_);
}

double Child::seconds_starved() const {
  double nanoseconds_running = 0;
  double nanoseconds_waiting = 0;
  std::ifstream(formatted("/proc/{}/schedstat", pid_)) >> nanoseconds_running >>
      nanoseconds_waiting;
  return nanoseconds_waiting * 1e-9;
}

std::string Child::log_tail() const {
  constexpr std::streamoff most_bytes = 8192;
  std::ifstream file(log_, std::ios::ate);
  file.seekg(std::max<std::streamoff>(std::streamoff(file.tellg()) - most_bytes, 0));
  return {std::istreambuf_iterator<char>(file), {}};
}

void Child::clear_log() const {
  std::error_code ignored;
  std::filesystem::resize_file(log_, 0, ignored);
}

size_t resident_bytes_of(pid_t process) {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(formatted("/proc/{}/statm", process)) >> total_pages >> resident_pages;
  size_t bytes = resident_pages * sysconf(_SC_PAGESIZE);
  for (const pid_t child : children_of(process)) {
    bytes += resident_bytes_of(child);
  }
  return bytes;
}

}  // namespace skew

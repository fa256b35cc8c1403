#include "targets/torch/process.h"

#include <csignal>

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace skew {
namespace {

constexpr Seconds patience{20};

TEST(Process, TellsACrashFromAHang) {
  const ScratchFolder folder;
  Process crashing({"sh", "-c", "echo last words; kill -SEGV $$"}, {}, folder.path() / "log");
  EXPECT_FALSE(crashing.read_line(patience));
  EXPECT_EQ(crashing.stop().signal, SIGSEGV);
  EXPECT_EQ(crashing.log_tail(), "last words\n");

  Process hanging({"sleep", "600"}, {}, folder.path() / "log");
  EXPECT_FALSE(hanging.read_line(Seconds(0.1)));
  EXPECT_TRUE(hanging.stop().timed_out);
}

TEST(Process, OutlivesAForkedCopyOfItsOwner) {
  const ScratchFolder folder;
  std::optional<Process> echo;
  echo.emplace(std::vector<std::string>{"sh", "-c", "cat <&3 >&3"}, std::vector<std::string>(),
               folder.path() / "log");
  const pid_t copy = fork();
  if (copy == 0) {
    echo.reset();
    _exit(0);
  }
  waitpid(copy, nullptr, 0);
  echo->write_line("still here");
  EXPECT_EQ(echo->read_line(patience), "still here");
}

TEST(Process, DiesWithItsParent) {
  const ScratchFolder folder;
  // The sleeper inherits the pipe, which therefore closes only when it is gone.
  std::array<int, 2> pipe_ends{};
  ASSERT_EQ(pipe(pipe_ends.data()), 0);
  const pid_t parent = fork();
  if (parent == 0) {
    constexpr int above_the_channel = 50;
    dup2(pipe_ends[1], above_the_channel);
    Process sleeper({"sh", "-c", "echo >&3; exec sleep 60"}, {}, folder.path() / "log");
    _exit(sleeper.read_line(patience) ? 0 : 1);
  }
  close(pipe_ends[1]);
  int status = -1;
  waitpid(parent, &status, 0);
  EXPECT_EQ(status, 0);
  pollfd closed{.fd = pipe_ends[0]};
  EXPECT_EQ(poll(&closed, 1, 10'000), 1);
  close(pipe_ends[0]);
}

}  // namespace
}  // namespace skew

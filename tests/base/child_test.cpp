// What a child takes over from its parent, how the two talk, and what it leaves behind.
#include "base/process/child.h"

#include <csignal>
#include <fstream>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process/cpu_time.h"
#include "base/process/scratch_folder.h"
#include "graph/torch/threads.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

constexpr double patience_seconds = 20;

TEST(Child, UsesOneThread) {
  ASSERT_EQ(thread_count(), 1);
  Child child([](Channel& parent) { parent.send(thread_count()); });
  EXPECT_EQ(child.channel().receive(), Json(1));
}

TEST(Child, LeavesNothingInSharedMemory) {
  Child child([](Channel& parent) {
    set_thread_count(2);
    run_in_parallel(2, [](int64_t /*number*/) {});
    parent.send(getpid());
    parent.receive();
  });
  const std::string mark = formatted("_{}_", child.channel().receive().value_or(0).dump());
  const auto files_left = [&] {
    return std::count_if(
        std::filesystem::directory_iterator("/dev/shm"), {},
        [&](const auto& file) { return file.path().string().find(mark) != std::string::npos; });
  };
  if (files_left() == 0) {
    GTEST_SKIP() << "only LLVM's OpenMP registers itself there";
  }
  child.end();
  EXPECT_EQ(files_left(), 0);
}

TEST(Child, DoesNotInheritTheOpenMpMarkOfADeadProcess) {
  const auto mark_of = [](const Json& process) {
    return formatted("/dev/shm/__KMP_REGISTERED_LIB_{}_{}", process.dump(), getuid());
  };
  const auto leave_mark = [&](Channel& parent) {
    std::ofstream(mark_of(getpid()), std::ios::app).close();
    parent.send(getpid());
    parent.receive();
  };
  Child living(leave_mark);
  Child dead(leave_mark);
  const std::string kept = mark_of(living.channel().receive().value_or(0));
  const std::string stale = mark_of(dead.channel().receive().value_or(0));
  dead.end();
  std::ofstream(stale).close();
  const Child next(leave_mark);
  EXPECT_FALSE(std::filesystem::exists(stale));
  EXPECT_TRUE(std::filesystem::exists(kept));
}

TEST(Child, SendsLongMessagesInOrderWithTheirBytes) {
  const auto bytes_for = [](size_t number) {
    return std::vector<std::byte>(number % 2 * number * 100'000, static_cast<std::byte>(number));
  };
  constexpr size_t count = 20;
  Child child([&](Channel& parent) {
    for (size_t number = 0; number < count; ++number) {
      parent.send(std::string(number % 3 * 200'000, '\n'), bytes_for(number));
    }
  });
  for (size_t number = 0; number < count; ++number) {
    ASSERT_EQ(child.channel().receive(), Json(std::string(number % 3 * 200'000, '\n')));
    EXPECT_TRUE(std::ranges::equal(child.channel().attached(), bytes_for(number))) << number;
  }
  EXPECT_FALSE(child.channel().receive());
}

TEST(Child, TellsACrashFromAHangAndAKill) {
  const ScratchFolder folder;
  Child crashing({{"sh", "-c", "echo last words; kill -SEGV $$"}, {}, folder.path() / "log"});
  EXPECT_FALSE(crashing.receive(patience_seconds));
  EXPECT_EQ(crashing.end().signal, SIGSEGV);
  EXPECT_EQ(crashing.log_tail(), "last words\n");

  Child hanging({{"sleep", "600"}, {}, folder.path() / "log"});
  EXPECT_FALSE(hanging.receive(0.1));
  const Ending hung = hanging.end();
  EXPECT_TRUE(hung.timed_out);
  EXPECT_FALSE(hung.was_killed());

  Child killed([](Channel& /*parent*/) { std::raise(SIGKILL); });
  EXPECT_FALSE(killed.channel().receive());
  EXPECT_TRUE(killed.end().was_killed());
}

TEST(Child, TakesWhatIsNoFrameForTheEnd) {
  const ScratchFolder folder;
  Child chatty({{"sh", "-c", "echo some other protocol >&3"}, {}, folder.path() / "log"});
  EXPECT_FALSE(chatty.receive(patience_seconds));
  EXPECT_TRUE(chatty.channel().is_closed());
}

TEST(Child, NamesAProgramThatIsNotThere) {
  EXPECT_THAT(input_error_of([] { Child(Command{{"no-such-program"}, {}, "/dev/null"}); }),
              HasSubstr("\"no-such-program\": there is no such program"));
}

TEST(Child, OutlivesAForkedCopyOfItsOwner) {
  std::optional<Child> echo(Command{{"sh", "-c", "cat <&3 >&3"}, {}, "/dev/null"});
  Child copy([&](Channel& parent) {
    echo.reset();
    parent.send("gone");
  });
  ASSERT_EQ(copy.channel().receive(), Json("gone"));
  echo->channel().send("still here");
  EXPECT_EQ(echo->receive(patience_seconds), Json("still here"));
}

TEST(Child, TheTimeOfItsOwnChildrenCountsWhenItIsKilled) {
  const double before = cpu_seconds_used();
  Child outer([](Channel& parent) {
    Child inner([](Channel& middle) {
      for (const double start = cpu_seconds_used(); cpu_seconds_used() < start + 0.2;) {
      }
      middle.send("spent");
      pause();
    });
    parent.send(inner.channel().receive().value_or(Json()));
    pause();
  });
  ASSERT_EQ(outer.channel().receive(), Json("spent"));
  outer.end();
  EXPECT_GT(cpu_seconds_used() - before, 0.15);
}

TEST(Child, DiesWithItsParent) {
  // The sleeper inherits the pipe, which therefore closes only when it is gone.
  std::array<int, 2> pipe_ends{};
  ASSERT_EQ(pipe(pipe_ends.data()), 0);
  const pid_t parent = fork();
  if (parent == 0) {
    constexpr int above_the_channel = 50;
    dup2(pipe_ends[1], above_the_channel);
    const Child sleeper(Command{{"sleep", "60"}, {}, "/dev/null"});
    _exit(0);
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
}  // namespace skew::tests

// What a forked child takes over from its parent, and what it leaves behind.
#include "fuzz/process/child.h"

#include <unistd.h>

#include "graph/torch/threads.h"
#include "reports/folder.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Child, UsesOneThread) {
  ASSERT_EQ(thread_count(), 1);
  Child child([](Channel& parent) { parent.send(thread_count()); });
  EXPECT_EQ(child.channel().receive(), Json(1));
}

TEST(Child, LeavesNothingInSharedMemory) {
  Child child([](Channel& parent) {
    run_in_parallel(2, [](int64_t /*number*/) {});
    parent.send(getpid());
  });
  const std::string mark = formatted("_{}_", child.channel().receive().value_or(0).dump());
  child.end();
  for (const std::filesystem::path& file : entries_of("/dev/shm")) {
    EXPECT_THAT(file.string(), testing::Not(HasSubstr(mark)));
  }
}

}  // namespace
}  // namespace skew::tests

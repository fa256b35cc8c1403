// `skew_unsafe_campaign DIR`: libFuzzer on the built-in compiler, with two mistakes added that
// only a sanitizer notices, and a crash added to eager.
#include <csignal>
#include <limits>
#include <memory>

#include "base/algorithm.h"
#include "fuzz/commands/commands.h"
#include "graph/torch/settings.h"
#include "targets/builtin/builtin_target.h"
#include "tests/support/standing_in.h"

namespace skew::tests {
namespace {

[[gnu::noinline]] int read_past_the_end(size_t size) {
  const auto numbers = std::make_unique<int[]>(size);
  return numbers[size];
}

[[gnu::noinline]] int overflow(int excess) {
  return std::numeric_limits<int>::max() + excess;
}

class UnsafeTarget : public BuiltinTarget {
 public:
  Observations run_eager(const Case& test) override {
    if (contains(operator_names(test.graph), "nonzero")) {
      std::raise(SIGFPE);
    }
    return BuiltinTarget::run_eager(test);
  }

  Observations run_compiled(const Case& test) override {
    const std::vector<std::string> names = operator_names(test.graph);
    if (contains(names, "flip")) {
      sink_ = read_past_the_end(names.size());
    } else if (contains(names, "as_strided")) {
      sink_ = overflow(static_cast<int>(names.size()));
    }
    return BuiltinTarget::run_compiled(test);
  }

 private:
  volatile int sink_ = 0;
};

}  // namespace
}  // namespace skew::tests

// NOLINTNEXTLINE(bugprone-exception-escape): the test that runs this shows the message.
int main(int /*argc*/, char** argv) {
  using namespace skew;
  prepare_libtorch();
  const Campaign campaign{
      .subject = {tests::standing_in([] { return std::make_unique<tests::UnsafeTarget>(); })},
      .seed = 1,
      .folder = argv[1],
      .most_findings = 2,
      .engine = Engine::libfuzzer};
  return static_cast<int>(fuzz_command({campaign, {{campaign.subject}}}));
}

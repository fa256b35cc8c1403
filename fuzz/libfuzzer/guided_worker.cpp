#include "fuzz/libfuzzer/guided_worker.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "fuzz/libfuzzer/graph_target.h"
#include "fuzz/libfuzzer/mutator.h"

// Null in a program that is linked without libFuzzer.
extern "C" [[gnu::weak]] int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                                 int (*run)(const uint8_t* data, size_t size));

namespace skew {
namespace {

// What libFuzzer is told of an input.
constexpr int may_keep = 0;
constexpr int do_not_keep = -1;

std::vector<std::string> driver_arguments(const Guidance& guidance, uint64_t seed) {
  std::vector<std::string> arguments{
      "skew",
      std::filesystem::absolute(guidance.corpus).string(),
      formatted("-seed={}", 1 + (seed % 0x7ffffffe)),  // 0 would mean the clock.
      formatted("-max_len={}", longest_script),
      formatted("-reload={}", guidance.shares_corpus ? 10 : 0),
      "-use_counters=0",  // How often a case takes an edge says only how large it is.
      "-print_funcs=0",
      "-exact_artifact_path=/dev/null"};
  // Crashes, hangs and interrupts are for the campaign to notice.
  for (const char* flag :
       {"timeout", "rss_limit_mb", "detect_leaks", "handle_abrt", "handle_bus", "handle_fpe",
        "handle_ill", "handle_int", "handle_segv", "handle_term"}) {
    arguments.push_back(formatted("-{}=0", flag));
  }
  return arguments;
}

void send_errors_to(const std::filesystem::path& log) {
  constexpr uintmax_t longest = uintmax_t{16} << 20U;
  std::error_code missing;
  const int mode = std::filesystem::file_size(log, missing) > longest ? O_TRUNC : 0;
  const int file = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | mode, 0666);
  if (file < 0 || dup2(file, STDERR_FILENO) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + log.string());
  }
  close(file);
}

// libFuzzer never returns, and no exception may pass through it, so the process ends in here.
struct GuidedWorker {
  const Assignment& assignment;
  const Guidance& guidance;
  CaseQueue queue;
  Channel& parent;
  Examiner examiner{assignment.subject.selection, assignment.activity};
  Lifespan lifespan{assignment.subject.selection, assignment.most_memory};
  bool has_counted = false;

  int run(Bytes script) {
    // A new worker runs the whole corpus again, so only its memory ends this one.
    if (queue.empty() || assignment.stop.asked.get() || lifespan.is_over(has_counted ? 1 : 0)) {
      _exit(0);
    }
    if (guidance.shunned.contains(hash_of(script))) {
      return do_not_keep;
    }
    CaseReport report{.number = queue.next()};
    assignment.current.set(report.number);
    assignment.script.set(script);
    assignment.activity.enter(Phase::reference);
    check_script(script, examiner, report);
    if (!report.needs_answer() && !process_mutator().has_begun()) {
      return may_keep;
    }
    queue.take();
    has_counted = true;
    parent.send(report);
    if (report.needs_answer()) {
      parent.receive();  // Another child investigates meanwhile.
    }
    return is_worth_keeping(report) ? may_keep : do_not_keep;
  }

  [[noreturn]] void give_up(const std::exception& error) const {
    parent.send_error(error);
    _exit(0);
  }
};

// libFuzzer's callback takes no context.
GuidedWorker* running = nullptr;

int run_script(const uint8_t* data, size_t size) {
  try {
    return running->run({data, size});
  } catch (const std::exception& error) {
    running->give_up(error);
  }
}

// Otherwise the campaign would start one worker after another.
void report_early_exit() {
  running->give_up(std::runtime_error("libFuzzer gave up; see " + running->guidance.log.string()));
}

}  // namespace

bool has_libfuzzer() {
  return LLVMFuzzerRunDriver != nullptr;
}

void work_guided(const Assignment& assignment, const Guidance& guidance, CaseQueue queue,
                 Channel& parent) {
  const uint64_t first = queue.next();
  const uint64_t seed = mix(mix(assignment.seed) ^ first);
  GuidedWorker worker{assignment, guidance, std::move(queue), parent};
  assignment.current.set(first);
  // If the compiler crashes on anything at all, this is the case that will show it.
  assignment.script.set(random_script(seed));
  worker.examiner.introduce(parent);
  assignment.activity.enter(Phase::idle);

  std::vector<std::string> arguments = driver_arguments(guidance, seed);
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& text) { return text.data(); });
  int argc = static_cast<int>(arguments.size());
  char** argv = pointers.data();
  send_errors_to(guidance.log);
  running = &worker;
  std::atexit(report_early_exit);
  LLVMFuzzerRunDriver(&argc, &argv, run_script);
  report_early_exit();
}

}  // namespace skew

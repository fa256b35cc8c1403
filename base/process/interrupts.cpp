#include "base/process/interrupts.h"

#include <csignal>
#include <initializer_list>

namespace skew {
namespace {

// A signal handler can reach nothing but a global.
volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int /*signal*/) {
  interrupted = 1;
}

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    // Under nohup, a hang-up stays ignored.
    if (signal != SIGHUP || action.sa_handler != SIG_IGN) {
      action.sa_handler = note_interrupt;
      action.sa_flags = static_cast<int>(SA_RESETHAND);
      sigaction(signal, &action, nullptr);
    }
  }
}

bool was_interrupted() {
  return interrupted != 0;
}

}  // namespace skew

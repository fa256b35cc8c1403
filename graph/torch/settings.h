// LibTorch's process-wide state, and facts about the LibTorch that skew was built with.
#pragma once

#include <cstdint>
#include <string_view>

namespace skew {

// One thread, in forked children too, and no warnings. Call it once, before any operator.
void prepare_libtorch();

// Where `prepare_libtorch` leaves the user's own OMP_NUM_THREADS, for the programs that skew
// starts.
constexpr const char* users_threads_variable = "SKEW_USERS_OMP_NUM_THREADS";

// Makes the random operators that follow repeatable.
void seed_libtorch(uint64_t seed);

std::string_view libtorch_version();
bool libtorch_has_mkl();

// Sets autograd's mode for a scope.
class GradMode {
 public:
  explicit GradMode(bool enabled);
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;
  ~GradMode();

 private:
  bool was_enabled_;
};

}  // namespace skew

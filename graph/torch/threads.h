// LibTorch's threads. There is one unless a caller asks for more.
#pragma once

#include <cstdint>
#include <functional>

namespace skew {

int thread_count();
void set_thread_count(int count);

// Calls `work` with each number below `count`, and waits for all.
void run_in_parallel(int64_t count, const std::function<void(int64_t)>& work);

}  // namespace skew
